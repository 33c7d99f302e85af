"""A question to an answer: `answers.ask`, then `choosing.choose`, then `digging.dig`."""

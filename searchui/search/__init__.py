"""A question to an answer: results, categories, digging in, pictures and exports."""

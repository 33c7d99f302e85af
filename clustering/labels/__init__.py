"""Name each group with phrases that are true of it."""

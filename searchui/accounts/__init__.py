"""Access, tokens and limits on callers."""

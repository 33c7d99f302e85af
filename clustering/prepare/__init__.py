"""Choose the words and results that count."""

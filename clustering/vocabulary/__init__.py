"""What a collection's own text teaches about its words, with a model or without."""

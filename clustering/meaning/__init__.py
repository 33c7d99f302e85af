"""Fetching and running sentence-embedding models. `clustering.embeddings` is the way in."""

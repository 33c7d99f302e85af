"""What an analyst takes from a collection: whole exports, comparisons, and what is rising."""

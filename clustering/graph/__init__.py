"""Compare the results, and cut their similarity graph into groups."""

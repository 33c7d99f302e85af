"""Where results come from: `protocol` is all that a search knows of `stored` and `pasted`."""

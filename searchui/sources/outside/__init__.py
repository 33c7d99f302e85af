"""Results from a search engine or service that is not ours. `kinds` lists a module for each."""

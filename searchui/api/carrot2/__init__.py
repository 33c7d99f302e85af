"""The REST interface of Carrot2 4's Document Clustering Server, answered by our engine."""

"""The logic that pages, the API and commands share."""

"""The job queue, its lease and its progress."""

"""Files and batches to stored documents: identity, uploads and deleting."""

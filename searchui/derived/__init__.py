"""What is made from the stored documents, and can be made again."""

"""The JSON API under /api/, and Carrot2's two endpoints under /service/."""

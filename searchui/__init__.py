"""The Termgrove site: a Django project with one app."""

"""The Termgrove site: a Django project with one app."""

__version__ = "0.1.0"

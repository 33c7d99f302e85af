"""Documents in, a hierarchy of broader and narrower terms out."""

from hierarchy.pipeline import Options, TooSmallError, build
from hierarchy.result import Hierarchy

__all__ = ["Hierarchy", "Options", "TooSmallError", "build"]

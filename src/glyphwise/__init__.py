"""Teach it any handwriting in seconds on a laptop, then read pages with it."""

__version__ = "0.1.0"

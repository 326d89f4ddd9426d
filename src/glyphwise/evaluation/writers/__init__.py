"""Measure writer identification, and show the grounds for an answer."""

"""Descriptions of glyphs as rows of numbers."""

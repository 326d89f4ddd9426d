"""Recognisers, their training, and reading pages with them."""

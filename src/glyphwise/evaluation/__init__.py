"""Measure recognisers on labelled data."""

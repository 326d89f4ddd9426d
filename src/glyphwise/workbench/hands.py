"""Enrol the writers that a project's pages are marked with, and identify an unknown hand."""

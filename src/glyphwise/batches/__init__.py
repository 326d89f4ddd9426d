"""Read folders and long files on all cores or a cluster, and take up where a run was stopped."""

from glyphwise.batches.batch import Batch, Summary

__all__ = ["Batch", "Summary"]

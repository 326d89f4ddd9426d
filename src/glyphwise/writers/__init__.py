"""Who wrote it: identify enrolled writers, and verify that two samples share a hand."""

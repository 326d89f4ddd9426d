"""The training samples of the bundled models."""

"""Lines, words and reading order, for any script and without a model."""

"""Train a line reader on a project's transcribed lines."""

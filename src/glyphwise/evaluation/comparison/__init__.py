"""Compare methods on one data set, under a protocol that does not leak."""

"""Joined-up writing: a small network over the direction planes, trained with CTC."""

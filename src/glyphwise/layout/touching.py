"""Cut the pieces in which the writing of one line runs into that of the next."""

from dataclasses import replace

import numpy as np

from glyphwise.imaging.page import Ink
from glyphwise.imaging.pieces import Pieces
from glyphwise.layout.columns import find_columns
from glyphwise.layout.tracks import Tracks, find_tracks

# Strokes of this height in all, in pitches, are a letter on a line. Less is a tail that dips in.
_LETTER = 0.42


def part_lines(ink: Ink) -> Ink:
    """Give the same ink in pieces that each lie on one line. Call it before `find_lines`."""
    pieces = ink.pieces
    if not len(pieces):
        return ink
    sides = np.zeros(len(pieces.xs), int)
    for column in find_columns(pieces):
        own = pieces.only(column)
        if tracks := find_tracks(own):
            sides[column[pieces.owners]] = _sides(own, tracks)
    if not sides.any():
        return ink
    _, owners = np.unique(pieces.owners * (sides.max() + 1) + sides, return_inverse=True)
    return replace(ink, pieces=pieces.regrouped(np.arange(len(owners)), owners))


def _sides(pieces: Pieces, tracks: Tracks) -> np.ndarray:
    """Give each pixel of a piece that must be cut its track, and every other pixel 0."""
    visitors, visited, amounts = tracks.visits(pieces)
    visitors, visited, amounts = (each[amounts > _LETTER] for each in (visitors, visited, amounts))
    lines = np.bincount(visitors, minlength=len(pieces))
    # A brace or a margin crosses its lines with a single stroke.
    lone_stroke = (lines > 2) & (
        np.bincount(visitors, amounts, len(pieces)) < 1.5 * _LETTER * lines
    )
    sides = np.zeros(len(pieces.xs), int)
    for piece in np.flatnonzero((lines > 1) & ~lone_stroke).tolist():
        own = pieces.pixels(piece)
        nearest = tracks.nearest[own]
        on_line = np.isin(nearest, visited[visitors == piece])
        # A tail that dips into a third line stays with the ink just before it, row by row.
        known = np.flatnonzero(on_line)
        before = np.searchsorted(known, np.arange(len(nearest)), side="right") - 1
        sides[own] = nearest[known[np.maximum(before, 0)]]
    return sides

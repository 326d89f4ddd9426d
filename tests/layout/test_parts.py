import cv2
import numpy as np

from glyphwise.imaging.page import find_ink
from glyphwise.layout.candidates import measure_hand
from glyphwise.layout.lines import find_lines
from glyphwise.layout.marks import find_dust, find_marks
from glyphwise.layout.parts import find_parts
from glyphwise.layout.placement import CUT_ENDS, describe_placement


def parts_of(centres, dots=()):
    page = np.full((200, 360), 255, np.uint8)
    for x in centres:
        cv2.ellipse(page, (x, 100), (14, 26), 0, 0, 360, 0, 4)
    for dot in dots:
        cv2.circle(page, dot, 3, 0, -1)
    pieces = find_ink(page).pieces
    layout = find_lines(pieces)
    (line,) = layout.lines
    return find_parts(pieces, line, layout.skew), pieces


def test_touching_glyphs_are_sliced_and_no_ink_is_lost():
    parts, pieces = parts_of([60, 92, 200])

    cuts = parts.pieces.boxes[1:, 0][parts.severed > 0]
    assert np.abs(cuts - 76).min() <= 3
    (apart,) = np.flatnonzero(parts.severed == 0)
    assert parts.pieces.boxes[: apart + 1, 2].max() < 120 < parts.pieces.boxes[apart + 1 :, 0].min()
    assert parts.pieces.area.sum() == pieces.area.sum()


def test_a_point_between_glyphs_is_a_mark_and_a_dot_above_or_below_one_is_not():
    parts, _ = parts_of([60, 130, 200], dots=[(95, 124), (130, 62), (200, 140)])

    marks = find_marks(parts, find_dust(parts))

    assert parts.pieces.boxes[marks].tolist() == [[92, 121, 99, 128]]


def test_glyphs_of_a_line_that_is_askew_to_its_page_all_stand_on_it():
    page = np.full((300, 1100), 255, np.uint8)
    for x in range(60, 1100, 160):
        cv2.ellipse(page, (x, 100 + x // 16), (14, 26), 0, 0, 360, 0, 4)
    pieces = find_ink(page).pieces
    parts = find_parts(pieces, find_lines(pieces).lines[0], skew=0.0)
    starts = np.unique(parts.origins, return_index=True)[1]
    spans = np.column_stack([starts, [*starts[1:], len(parts)]])

    rows = describe_placement(parts, spans, measure_hand([parts]))

    assert len(rows) == 7
    assert np.abs(rows[:, 4:6]).max() < 0.1  # How far each top and bottom is off the band.


def test_placement_says_which_ends_of_a_run_are_cut():
    parts, _ = parts_of([60, 92])
    last = len(parts)
    spans = np.array([(0, last), (0, 1), (1, last)])

    rows = describe_placement(parts, spans, measure_hand([parts]))

    assert rows[:, CUT_ENDS].tolist() == [[0, 0], [0, 1], [1, 0]]

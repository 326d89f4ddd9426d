"""Cells are found, and each holds the ink that was written in it. No model is used."""

import cv2
import numpy as np
import pytest
from composing import photograph, random_numbers, write
from hard_pages import TABLES
from ruling import on_ruled_paper, put, rule, table

from glyphwise.imaging.page import find_ink
from glyphwise.layout.tables import find_tables

# The others must be turned first, or have no columns drawn.
GRIDS = sorted(TABLES.keys() - {"sideways or upside down", "no rules", "rules between rows only"})


def tables_on(page):
    return find_tables(find_ink(photograph(page, np.random.default_rng(0), noise=2)))


def filled(found):
    return {(cell.row, cell.column): len(cell.pieces) > 0 for cell in found.cells}


def written(values):
    return {(r, c): bool(value) for r, row in enumerate(values) for c, value in enumerate(row)}


@pytest.mark.parametrize("kind", GRIDS)
@pytest.mark.parametrize("seed", range(2))
def test_every_cell_is_found_and_the_empty_ones_are_empty(digits, kind, seed):
    photo, values = TABLES[kind](digits, np.random.default_rng(seed))

    (found,), _ = find_tables(find_ink(photo))

    assert filled(found) == written(values)


def test_empty_rows_and_columns_keep_their_places(digits):
    values = [["", "", ""], ["", "12", ""], ["", "", ""], ["", "7", ""]]

    (found,), rest = tables_on(table(values, digits, np.random.default_rng(0)))

    assert filled(found) == written(values)
    assert found.cells[4].box == pytest.approx((180, 130, 290, 190), abs=2)
    assert not len(rest.pieces)


def test_two_tables_come_from_the_top_down(digits):
    rng = np.random.default_rng(0)
    upper, lower = [["1", "", "30"], ["", "5", "6"]], [["7", "8", ""], ["9", "", "2"], ["4"] * 3]

    found, _ = tables_on(np.vstack([table(values, digits, rng) for values in (upper, lower)]))

    assert [filled(each) for each in found] == [written(upper), written(lower)]


def test_rows_need_no_rules_below_the_heading(digits):
    values = [["10", "20", "30"], ["4", "", "56"], ["78", "9", "2"], ["", "35", "8"]]

    (found,), _ = tables_on(table(values, digits, np.random.default_rng(0), rows=2))

    assert filled(found) == written(values)


def test_a_heading_across_columns_is_one_cell(digits):
    rng = np.random.default_rng(0)
    page = table([["", "", "5"], ["1", "2", "3"], ["4", "", "6"], ["7", "8", "9"]], digits, rng)
    page[73:128, 175:186] = 255
    put(page, "2026", (180, 100), digits, rng)

    (found,), _ = tables_on(page)

    assert [cell.column for cell in found.cells if cell.row == 0] == [0, 2]


def test_a_gap_in_a_rule_does_not_run_two_values_together(digits):
    values = [["12", "34", "5"], ["6", "78", "9"], ["20", "3", "45"], ["8", "7", "6"]]
    page = table(values, digits, np.random.default_rng(0))
    page[133:188, 175:186] = 255

    (found,), _ = tables_on(page)

    assert filled(found) == written(values)


def test_a_blot_is_set_apart_from_the_value_beside_it(digits):
    rng = np.random.default_rng(0)
    page = table([["12", "34", "5"], ["6", "", "9"], ["20", "3", "45"]], digits, rng)
    cv2.circle(page, (208, 160), 16, 0, -1)
    put(page, "7", (258, 160), digits, rng)
    # On a whole sheet. In a close-up, a blot this wide is part of the background.
    page = np.pad(page, 250, constant_values=255)

    (found,), _ = tables_on(page)

    assert [len(cell.pictures) for cell in found.cells] == [0, 0, 0, 0, 1, 0, 0, 0, 0]
    assert len(found.cells[4].pieces) == 1


@pytest.mark.parametrize("paper", ["ruled with a margin", "squared"])
def test_paper_is_no_table(digits, paper):
    rng = np.random.default_rng(0)
    page = write(random_numbers(rng, 5), digits, rng, height=40, thinning=0.02)
    if paper == "squared":
        page = on_ruled_paper(page, 30, squared=True, grey=150, width=1)
    else:
        page = on_ruled_paper(page, 76, offset=22, grey=110)
        rule(page, (25, 0), (25, len(page)), grey=110)

    found, rest = tables_on(page)

    assert rest.rules
    assert found == []

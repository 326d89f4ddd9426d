from collections import Counter

import numpy as np
import pytest

from glyphwise.imaging.tiles import ink_tiles
from glyphwise.recognition.glyphs import grouping
from glyphwise.recognition.glyphs.grouping import LARGEST_GROUP, group_by_shape


@pytest.mark.parametrize("block", [2500, 300])
def test_groups_are_few_and_nearly_pure_and_hold_each_glyph_once(digits, block, monkeypatch):
    monkeypatch.setattr(grouping, "_BLOCK", block)
    images, labels = (part[:1000] for part in digits)

    groups = group_by_shape(ink_tiles(images))

    assert sorted(np.concatenate(groups)) == list(range(1000))
    assert len(groups) < 200
    assert sum(max(Counter(labels[group]).values()) for group in groups) > 920
    assert len({labels[group[0]] for group in groups[:20]}) >= 9


def test_named_glyphs_join_no_group_and_their_shape_comes_late(digits):
    images, labels = (part[:400] for part in digits)
    named = np.isin(labels, list("01234")) & (np.arange(400) < 250)

    groups = group_by_shape(ink_tiles(images), named)

    assert sorted(np.concatenate(groups)) == np.flatnonzero(~named).tolist()
    assert {labels[group[0]] for group in groups[:4]} <= set("56789")


@pytest.mark.parametrize("count", [0, 1, 2, 100])
def test_copies_of_one_glyph_make_groups_that_can_be_checked(digits, count):
    groups = group_by_shape(ink_tiles(digits[0][[0] * count]))

    assert sum(map(len, groups)) == count
    assert all(0 < len(group) <= LARGEST_GROUP for group in groups)

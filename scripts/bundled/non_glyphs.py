"""Shapes that a reader meets on a page and must not take for one glyph."""

import numpy as np

from bundled.pen import SIZE, crop, draw


def side_by_side(left, right, rng):
    """Set two glyphs from just overlapping to just apart."""
    start = max(left.shape[1] + int(SIZE * rng.uniform(-0.1, 0.2)), left.shape[1] // 2 + 3)
    pair = np.zeros((SIZE + 40, max(left.shape[1], start + right.shape[1])), np.uint8)
    for glyph, x in ((left, 0), (right, start)):
        top = (len(pair) - len(glyph)) // 2 + rng.integers(-4, 5)
        place = pair[top : top + len(glyph), x : x + glyph.shape[1]]
        np.maximum(place, glyph, out=place)
    return crop(pair)


def scribble(rng):
    points = rng.uniform(0, 10, (rng.integers(8, 20), 2))
    return draw(" ".join(f"{x},{y}" for x, y in points), rng)


def crossed_out(glyph, rng):
    strokes = ["0,0 10,10; 10,0 0,10", "0,2 10,1; 10,1 0,5; 0,5 10,4; 10,4 0,9; 0,9 10,8"]
    cross = draw(rng.choice(strokes), rng, wobble=0.07)
    shape = np.maximum(cross.shape, glyph.shape)

    def centred(ink):
        spare = shape - ink.shape
        return np.pad(ink, np.column_stack([spare // 2, spare - spare // 2]))

    return np.maximum(centred(cross), centred(glyph))

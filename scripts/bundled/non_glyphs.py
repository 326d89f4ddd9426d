"""Shapes that a reader meets on a page and must not take for one glyph."""

import numpy as np

from bundled.pen import draw


def scribble(rng):
    points = rng.uniform(0, 10, (rng.integers(8, 20), 2))
    return draw(" ".join(f"{x},{y}" for x, y in points), rng)


def crossed_out(glyph, rng):
    strokes = [
        "0,0 10,10; 10,0 0,10",
        "0,2 10,1; 10,1 0,5; 0,5 10,4; 10,4 0,9; 0,9 10,8",
        "0,4 12,3; 0,7 12,6",
        "0,8 7,0; 2,10 10,1",
        "0,9 3,0; 3,0 3,10; 3,10 7,0; 7,0 7,10; 7,10 10,1",
        "0,10 11,0",
    ]
    cross = draw(rng.choice(strokes), rng, wobble=0.07)
    shape = np.maximum(cross.shape, glyph.shape)

    def centred(ink):
        spare = shape - ink.shape
        return np.pad(ink, np.column_stack([spare // 2, spare - spare // 2]))

    return np.maximum(centred(cross), centred(glyph))

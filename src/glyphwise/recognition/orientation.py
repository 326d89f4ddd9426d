"""Find which way up a page is."""

import numpy as np

from glyphwise.imaging.page import Ink
from glyphwise.imaging.pieces import weighted_quantile
from glyphwise.recognition.glyphs.model import GlyphModel

_FEWEST_GLYPHS, _MOST_GLYPHS = 3, 48
# A glyph's loss is minus the log-probability of its best label, up to this much.
_WORST = 4.0
# A turn must save this much loss in all and for each glyph, and leave at most this share of it.
_CLEAR_GAIN, _GAIN_A_GLYPH, _SHARE_LEFT = 3.5, 0.15, 0.55
# Writing that loses more than this for each glyph is not in the model's alphabet, any way up.
_FOREIGN = 0.8


def find_rotation(ink: Ink, model: GlyphModel) -> int:
    """Give the degrees by which to turn a page clockwise: 0 unless the evidence is clear.

    The model reads a sample of the pieces each way up. Many glyphs read well upside down, as
    themselves or as others, so a page is turned only if some do not read as they stand and most
    read well after the turn. An upright page is settled without trying any turn.
    """
    pieces = ink.pieces
    if len(pieces) < _FEWEST_GLYPHS:
        return 0
    size = weighted_quantile(pieces.extent, pieces.weight, 0.5)
    length, breadth = pieces.axes
    # A bare stroke is some glyph whichever way it lies.
    telling = (pieces.extent > 0.6 * size) & (pieces.extent < 1.8 * size) & (length < 4 * breadth)
    if telling.sum() < _FEWEST_GLYPHS:
        return 0
    sample = np.random.default_rng(0).permutation(np.flatnonzero(telling))[:_MOST_GLYPHS]
    crops = [ink.crop([piece]) for piece in sample.tolist()]

    def loss(quarters: int) -> float:
        evidence = model.log_evidence([np.rot90(crop, -quarters).copy() for crop in crops])
        return float(np.minimum(-evidence.max(axis=1), _WORST).sum())

    upright = loss(0)
    needed = max(_CLEAR_GAIN, _GAIN_A_GLYPH * len(crops))
    if upright < needed:
        return 0
    least, quarters = min((loss(quarters), quarters) for quarters in (1, 2, 3))
    width, height = np.ptp(pieces.boxes[sample].reshape(-1, 2), axis=0)
    if quarters != 2 and width > 1.5 * height and height < 2.5 * size:
        needed *= 3  # One level line is far likelier than one column on its side.
    clear = least < min(upright - needed, _SHARE_LEFT * upright, _FOREIGN * len(crops))
    return 90 * quarters if clear else 0

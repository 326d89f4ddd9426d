"""What each piece of evidence is worth to a model that has a judge.

`scripts/fit_weights.py` prints these, as a maximum-likelihood fit to composed lines.
"""

from typing import NamedTuple

from glyphwise.recognition.glyphs.model import GlyphModel


class Weights(NamedTuple):
    """The log-weight of a reading is the sum of each of these times its evidence."""

    # That a run is one glyph: at all, and by the log of the judge's belief and of its disbelief.
    glyph: float
    belief: float
    disbelief: float
    # For each end that was cut, and for a slice of a neighbour at an end.
    cut: float
    sliver: float
    # For ink that stands where a point or a dash does.
    clear_mark: float
    # That a run is a speck, by the log of the judge's belief.
    speck: float
    # Of a mark against a letter or digit: the judge's log-odds, at all, and for each cut end.
    kind: float
    mark: float
    cut_mark: float
    # Of one letter or digit against another: the judge's log-odds, the model's log-odds for
    # ink that was not cut, and the model's score.
    judge: float
    model: float
    score: float


OF_DIGITS = Weights(
    glyph=-2.7, belief=0.53, disbelief=-0.71, cut=1.71, sliver=-2.14, clear_mark=0.33, speck=1.0,
    kind=1.12, mark=0.68, cut_mark=-1.85, judge=0.83, model=0.27, score=0.83,
)  # fmt: skip
OF_LETTERS = Weights(
    glyph=-4.67, belief=0.61, disbelief=-0.74, cut=1.24, sliver=-4.71, clear_mark=1.72, speck=1.0,
    kind=1.19, mark=-0.11, cut_mark=-1.41, judge=0.86, model=0.06, score=0.45,
)  # fmt: skip


def weights_for(model: GlyphModel) -> Weights:
    """A model that was taught after its judge has the greater say. That much is not fitted."""
    fitted = OF_LETTERS if any(map(str.isalpha, model.labels)) else OF_DIGITS
    if model.judge and model.judge.inherited:
        return fitted._replace(judge=0.4, model=0.8, score=1.5)
    return fitted

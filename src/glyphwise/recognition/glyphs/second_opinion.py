"""Let a line model weigh the runs of a line whose glyphs touch.

It makes no cuts, so its faults are not those of a judge that sees one run at a time.
"""

import numpy as np

from glyphwise.imaging.skew import level
from glyphwise.recognition.glyphs.runs import Runs
from glyphwise.recognition.lines.alphabet import Alphabet
from glyphwise.recognition.lines.model import LineModel
from glyphwise.recognition.lines.network import FRAME, SIDE
from glyphwise.recognition.lines.page_strips import columns_at, line_strip

# The line model can rule nothing out, since it may see a glyph a frame outside its run.
_LEAST_CHANCE = 1e-3


def second_opinion(runs: Runs, reader: LineModel, labels: tuple[str, ...]) -> np.ndarray:
    """Give for each run the log-probability of each label, and in a last column that of none."""
    pieces = runs.parts.pieces
    strip, _ = line_strip(runs.ink, range(len(pieces)), runs.skew)
    if not strip.ink.size:
        return np.zeros((len(runs.rows), len(labels) + 1))
    frames = reader.network(strip.ink)
    # Parts overlap. A node lies where as much ink is to its left as the parts before it hold.
    along = np.sort(level(pieces.xs, pieces.ys, runs.skew)[0])
    held = np.cumsum(pieces.area)[:-1]
    borders = columns_at(strip, (along[held - 1] + along[held]) / 2 - along[0])
    nodes = np.array([0, *np.rint((borders + SIDE) / FRAME), len(frames)], int)
    starts, ends = nodes[np.array([run[:2] for run in runs.rows])].T
    *outputs, space = Alphabet(reader.labels, spaced=reader.spaced).number("".join(labels))
    chances = chances_between(frames[:, 0] + frames[:, space], frames[:, outputs], starts, ends)
    return np.log(chances + _LEAST_CHANCE)


def chances_between(
    blank: np.ndarray, labels: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Give the probability that each span of frames spells each label alone, and lastly nothing."""
    before = np.ones((len(starts), 1))
    during, after = np.zeros((2, len(starts), labels.shape[1]))
    for step in range(int((ends - starts).max())):
        going = np.flatnonzero(starts + step < ends)
        frame = starts[going] + step
        after[going] = (after[going] + during[going]) * blank[frame, None]
        during[going] = (before[going] + during[going]) * labels[frame]
        before[going] *= blank[frame, None]
    return np.hstack([during + after, before])

"""Lines of handwritten digits, and a network that is small enough to learn them in seconds."""

from pathlib import Path

import numpy as np

FROZEN = Path(__file__).parent / "lines" / "frozen" / "1-digit-lines.gw"
SIDE = 28


def write(digits, text, seed=0):
    """Give dark digits on white, each in a square of SIDE pixels. A space is a blank square."""
    (images, labels), random = digits, np.random.default_rng(seed)
    squares = [
        images[0] * 0 if char == " " else images[random.choice(np.flatnonzero(labels == char))]
        for char in text
    ]
    return 255 - np.pad(np.hstack(squares), 4)


def some_lines(digits, count, alphabet="0123456789", seed=0):
    """Give images of two to four digits, and their texts."""
    random = np.random.default_rng(seed)
    texts = ["".join(random.choice([*alphabet], random.integers(2, 5))) for _ in range(count)]
    return [write(digits, text, (seed, n)) for n, text in enumerate(texts)], texts


def as_page(lines):
    page = np.full((70 * len(lines) + 60, max(line.shape[1] for line in lines) + 80), 255, np.uint8)
    for number, line in enumerate(lines):
        page[40 + 70 * number :, 40:][: len(line), : line.shape[1]] = line
    return page


def small_layers():
    from glyphwise.recognition.lines.learner import _Plan

    return (
        _Plan(16, (3, 5), (2, 2)),
        _Plan(24, (3, 3), (2, 1)),
        _Plan(48, (3, 3), (3, 1)),
        _Plan(48, (1, 3), dilation=2, residual=True),
        _Plan(48, (1, 3), dilation=3, residual=True),
    )

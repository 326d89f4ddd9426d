"""Where things stand on a sample sheet of format 1, in millimetres from its frame's top left.

Printed sheets outlive releases, so these numbers never change. A later format may have another
grid, but keeps the markers and the codes in place: that is how its version is read.
"""

import cv2
import numpy as np

# The frame fits both A4 and Letter, so the reader need not know the paper.
WIDTH, HEIGHT = 190.0, 260.0

MARKER = 16.0
MARKER_FAMILY = cv2.aruco.DICT_5X5_250
MARKERS = {
    171: (0.0, 0.0),
    187: (WIDTH - MARKER, 0.0),
    203: (WIDTH - MARKER, HEIGHT - MARKER),
    229: (0.0, HEIGHT - MARKER),
}

# Both say the same. They stand apart from the corners, where thumbs and staples go.
CODE = 25.0
CODES = ((127.0, 0.0), (38.0, HEIGHT - CODE))

BOX, RULE = 17.0, 0.3
ROWS, COLUMNS = 12, 10
GRID_LEFT, GRID_TOP = 20.0, 28.0


def square_corners(left: float, top: float, side: float) -> np.ndarray:
    """Give x and y, clockwise from the top left."""
    return np.array([(0, 0), (side, 0), (side, side), (0, side)]) + np.array([left, top])


def rules(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Give the x of each upright rule and the y of each level one."""
    return GRID_LEFT + BOX * np.arange(COLUMNS + 1), GRID_TOP + BOX * np.arange(rows + 1)

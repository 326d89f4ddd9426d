"""The line reader's network, as arrays. Running it needs no PyTorch."""

from dataclasses import dataclass

import numpy as np

from glyphwise.features import frames
from glyphwise.features.planes import DIRECTIONS
from glyphwise.imaging.strips import HEIGHT, MARGIN
from glyphwise.modelfile import Part, expect_array, require
from glyphwise.recognition.lines.onnx_graph import scorer_of

FRAME = 4
"""The columns of a strip that make one frame."""
SIDE = 24
"""The blank columns before and after a strip that is read."""


@dataclass(frozen=True, eq=False)
class Convolution(Part, kind="convolution"):
    """One layer.

    Attributes
    ----------
    weights : ndarray of float32, shape (rows, columns, inputs, outputs)
    bias : ndarray of float32, shape (outputs,)
    down, along : int
        The strides.
    dilation : int
        Along the line.
    residual : bool
        Whether its input is added to its output.
    """

    weights: np.ndarray
    bias: np.ndarray
    down: int = 1
    along: int = 1
    dilation: int = 1
    residual: bool = False

    def __post_init__(self) -> None:
        expect_array("weights", self.weights, np.float32, None, None, None, None)
        rows, columns, inputs, outputs = self.weights.shape
        expect_array("bias", self.bias, np.float32, outputs)
        require(rows in (1, 3) and columns in (1, 3, 5) and outputs, "a layer has an odd shape")
        steps = 1 <= self.down <= rows and self.along in (1, 2) and 1 <= self.dilation <= 64
        require(steps, "a layer has impossible strides")
        keeps_shape = inputs == outputs and self.down == self.along == 1
        require(keeps_shape or not self.residual, "a residual layer changes the shape")

    @property
    def padding(self) -> tuple[int, int]:
        rows, columns = self.weights.shape[:2]
        return (rows - self.down + 1) // 2, columns // 2 * self.dilation


@dataclass(frozen=True, eq=False)
class Network(Part, kind="line-network"):
    """Rectified convolutions that fold the rows into one, and a last that scores each frame."""

    layers: tuple[Convolution, ...]

    def __post_init__(self) -> None:
        rows, step, depth = frames.ROWS, frames.COLUMN_STEP, DIRECTIONS
        for layer in self.layers:
            rows = (rows + 2 * layer.padding[0] - len(layer.weights)) // layer.down + 1
            require(rows > 0 and layer.weights.shape[2] == depth, "the layers do not fit together")
            step, depth = step * layer.along, len(layer.bias)
        require((rows, step) == (1, FRAME), "the layers do not give one row of frames")

    @property
    def outputs(self) -> int:
        return len(self.layers[-1].bias)

    def __call__(self, ink: np.ndarray) -> np.ndarray:
        """Give the (frames, outputs) probabilities of a strip's ink, with SIDE on each side."""
        width = ink.shape[1]
        band = np.zeros((HEIGHT, 2 * SIDE + width + -width % FRAME), np.float32)
        np.multiply(ink[MARGIN:-MARGIN], np.float32(1 / 255), out=band[:, SIDE : SIDE + width])
        planes = frames.line_planes(band).transpose(2, 0, 1)[None]
        scores = scorer_of(self.layers)(planes)[0, :, 0].T.copy()
        chances = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -50))
        return chances / chances.sum(axis=1, keepdims=True)

"""Run convolutions with ONNX Runtime, which is faster than matrix products in numpy.

The graph is made from a model's arrays, so a model file holds no graph. Its few messages are
written here, to spare a dependency on the `onnx` package. The numbers are those of onnx.proto.
"""

import os
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

import cv2
import numpy as np

from glyphwise.parallel import fork_safe_lock

if TYPE_CHECKING:
    from glyphwise.recognition.lines.network import Convolution

_FLOAT, _INTS, _IR_VERSION, _OPERATOR_SET = 1, 7, 8, 13


Scorer = Callable[[np.ndarray], np.ndarray]

_building = fork_safe_lock()


def scorer_of(layers: tuple["Convolution", ...]) -> Scorer:
    """Give the function from planes to scores, both shaped (1, depth, rows, columns)."""
    # Threads start on a new model together, and each would build its own.
    with _building:
        return _built(layers)


@lru_cache(8)
def _built(layers: tuple["Convolution", ...]) -> Scorer:
    # ONNX Runtime comes late to each new Python. OpenCV takes twice as long.
    return (_by_onnx_runtime if find_spec("onnxruntime") else _by_opencv)(_model(layers))


def _by_onnx_runtime(graph: bytes) -> Scorer:
    # Its releases report their use to Microsoft, unless they are told this before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Lines are read side by side, a thread each.
    options.intra_op_num_threads = 1
    # Each line has a new width, so there is no pattern of memory to learn.
    options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    return lambda planes: session.run(None, {"planes": planes})[0]


def _by_opencv(graph: bytes) -> Scorer:
    # A net cannot be shared between threads.
    own = threading.local()

    def score(planes: np.ndarray) -> np.ndarray:
        if not hasattr(own, "net"):
            own.net = cv2.dnn.readNetFromONNX(np.frombuffer(graph, np.uint8))
        own.net.setInput(np.ascontiguousarray(planes))
        return own.net.forward()

    return score


def _model(layers: Sequence["Convolution"]) -> bytes:
    parts, values = [], "planes"
    for number, layer in enumerate(layers, 1):
        weights, bias, result, rectified, added = (f"{name}{number}" for name in "wbcra")
        is_last = number == len(layers)
        parts += [
            _tensor(weights, layer.weights.transpose(3, 2, 0, 1)),
            _tensor(bias, layer.bias),
            _node(
                "Conv",
                [values, weights, bias],
                "scores" if is_last else result,
                strides=(layer.down, layer.along),
                dilations=(1, layer.dilation),
                pads=2 * layer.padding,
            ),
        ]
        if not is_last:
            parts.append(_node("Relu", [result], rectified))
            if layer.residual:
                parts.append(_node("Add", [rectified, values], added))
            values = added if layer.residual else rectified
    floats = _field(2, _field(1, _field(1, _FLOAT)))
    ends = _field(11, _field(1, "planes") + floats) + _field(12, _field(1, "scores") + floats)
    graph = b"".join(parts) + _field(2, "lines") + ends
    return _field(1, _IR_VERSION) + _field(7, graph) + _field(8, _field(2, _OPERATOR_SET))


def _node(operator: str, inputs: Sequence[str], output: str, **options: Sequence[int]) -> bytes:
    attributes = [
        _field(1, name) + _field(8, *values) + _field(20, _INTS) for name, values in options.items()
    ]
    ends = _field(1, *inputs) + _field(2, output)
    return _field(1, ends + _field(4, operator) + _field(5, *attributes))


def _tensor(name: str, array: np.ndarray) -> bytes:
    head = _field(1, *array.shape) + _field(2, _FLOAT) + _field(8, name)
    return _field(5, head + _field(9, array.astype("<f4").tobytes()))


def _field(number: int, *values: int | str | bytes) -> bytes:
    """Write a protocol buffer's field, once for each value."""
    parts = []
    for value in values:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        else:
            content = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(content)), content]
    return b"".join(parts)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)

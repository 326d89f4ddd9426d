"""Bring pixels of any number type and range to 0-255."""

import numpy as np

from glyphwise.errors import InputError

# What white may be: a fraction, scikit-learn's digits, then 8, 10, 12, 14 and 16 bits.
_WHITES = np.array([1, 16, 255, 1023, 4095, 16383, 65535])
# Resampling rings a little past both ends of a range.
_OVERSHOOT = 0.125


def to_bytes(images: np.ndarray) -> np.ndarray:
    """Scale each image of a stack by the range that its own values suggest."""
    if images.dtype == bool:
        return images.astype(np.uint8) * np.uint8(255)
    if images.dtype.kind not in "uif":
        raise InputError(f"pixels must be numbers, got {images.dtype}")
    axes = tuple(range(1, images.ndim))
    high = images.max(axes, keepdims=True)
    if images.dtype == np.uint8:
        if 1 not in high.tobytes():
            return images
        return images * np.where(high == 1, 255, 1).astype(np.uint8)  # Masks of 0 and 1.
    low = images.min(axes, keepdims=True)
    if not (np.isfinite(low).all() and np.isfinite(high).all()):
        raise InputError("pixels must be finite, got NaN or infinity")
    slack = _OVERSHOOT if images.dtype.kind == "f" else 0
    black, white = _range_of(low.astype(float), high.astype(float), slack)
    scaled = np.subtract(images, black, dtype=np.float32)
    scaled *= (255 / (white - black)).astype(np.float32)
    return np.rint(scaled, out=scaled).clip(0, 255, out=scaled).astype(np.uint8)


def _range_of(low: np.ndarray, high: np.ndarray, slack: float) -> tuple[np.ndarray, np.ndarray]:
    fitting = np.searchsorted(_WHITES[:-1] * (1 + slack), high)
    white = np.where(high > _WHITES[-1], high, _WHITES[fitting])
    is_signed = low < -_OVERSHOOT * np.maximum(high, 1)
    is_unit = is_signed & (low >= -1 - slack) & (low < -0.5) & (white == 1)
    # Other signed values were standardised: only their own extremes tell the range.
    black = np.where(is_unit, -1, np.where(is_signed, low, 0))
    return black, np.where(is_signed & ~is_unit & (high > low), high, white)

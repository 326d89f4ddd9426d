import numpy as np
import pytest


@pytest.fixture
def ink():
    """A letter F, which no flip or turn leaves alone, on a page that is not square."""
    mask = np.zeros((192, 256), bool)
    mask[32:160, 48:64] = mask[32:48, 48:160] = mask[80:96, 48:128] = True
    return mask


@pytest.fixture
def page(ink):
    return np.where(ink, 0, 255).astype(np.uint8)

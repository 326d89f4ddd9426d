"""Small feature rows for the tests of classifiers, and a trip through a model file."""

import numpy as np

from glyphwise.classifiers.predictors import Predictor
from glyphwise.modelfile import load_part, save_part


def digit_rows(digits, n_train, n_test=300):
    """Give training rows and targets, then test rows and targets: 7x7 pixels from 0 to 1."""
    images, labels = (part[: n_train + n_test] for part in digits)
    rows = (images.reshape(-1, 7, 4, 7, 4).mean(axis=(2, 4)) / 255).reshape(-1, 49)
    rows, targets = rows.astype(np.float32), labels.astype(int)
    return rows[:n_train], targets[:n_train], rows[n_train:], targets[n_train:]


def reloaded(predictor, folder):
    save_part(predictor, folder / "predictor.gw")
    return load_part(folder / "predictor.gw", Predictor)

import numpy as np
import pytest

from glyphwise.recognition.loading import as_model


@pytest.fixture(scope="session")
def plain_digits(digits):
    """Samples that the model is sure of, so that a fault is the page's."""
    model, (images, labels) = as_model("digits"), (each[:600] for each in digits)
    best, sure = model.best(images)
    kept = (np.array(model.labels)[best] == labels) & (sure > np.median(sure))
    return images[kept], labels[kept]

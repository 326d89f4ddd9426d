"""What scikit-learn is told about estimators that take images."""

from sklearn.base import BaseEstimator
from sklearn.utils import Tags


class ImageEstimator(BaseEstimator):
    """Takes a batch of images, and refuses a table whose rows are not square images."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags

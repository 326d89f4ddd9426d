"""What happens to feature rows before a classifier sees them: filling, scaling and PCA."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from glyphwise.classifiers.base import apply
from glyphwise.classifiers.options import check_choice, check_count
from glyphwise.classifiers.predictors import Chain, Predictor, Rescale, SideBySide
from glyphwise.classifiers.predictors.columns import on_columns
from glyphwise.classifiers.predictors.linear import affine
from glyphwise.errors import InputError

SCALES = ("balanced", "standard", "range", "none")
_FILLS = {"mean": "mean", "median": "median", "mode": "most_frequent"}
# That of digits' pixels between 0 and 1, which the usual settings of classifiers suit.
_TOTAL_VARIANCE = 50.0
_PCA_ROWS = 20_000


class Span(NamedTuple):
    """The columns of one feature family, and how many of their principal components to keep."""

    start: int
    stop: int
    components: int | None = None


def as_spans(families: Sequence[Sequence[int | None]] | None, width: int) -> list[Span]:
    """Check that `families` lie side by side over `width` columns. None is one family."""
    spans = [Span(*family) for family in families or [(0, width)]]  # type: ignore[arg-type]
    starts, stops = [span.start for span in spans], [span.stop for span in spans]
    if starts != [0, *stops[:-1]] or stops[-1] != width or any(np.less_equal(stops, starts)):
        found = [tuple(span[:2]) for span in spans]
        raise InputError(f"families should cover the {width} columns in order, but are {found}")
    return spans


class Preparation(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Fill missing values, scale, and reduce by PCA, all as learnt from the training rows.

    Parameters
    ----------
    families : sequence of (start, stop) or (start, stop, components), optional
        The columns of each feature family. One with `components` is replaced by that many of its
        principal components, which are scaled together so that they keep their proportions.
    fill : {"mean", "median", "mode"}
        What stands in for NaN.
    scale : {"balanced", "standard", "range", "none"}
        "standard" gives each column unit variance, and "range" puts it between 0 and 1.
        "balanced" divides each column by its range, and then gives each family a share of the
        variance that grows with the square root of its length.
    pca : int, optional
        Keep this many principal components of the scaled rows, or all if there are fewer.
    keep_apart : bool
        Apply `pca` to each family by itself, as fusion needs.
    """

    def __init__(
        self,
        families: Sequence[Sequence[int | None]] | None = None,
        *,
        fill: str = "mean",
        scale: str = "balanced",
        pca: int | None = None,
        keep_apart: bool = False,
    ) -> None:
        self.families = families
        self.fill = fill
        self.scale = scale
        self.pca = pca
        self.keep_apart = keep_apart

    def check_options(self) -> None:
        """Raise InputError for an option that is out of range."""
        check_choice("fill", self.fill, _FILLS)
        check_choice("scale", self.scale, SCALES)
        if self.pca is not None:
            check_count("pca", self.pca)

    def families_out(self) -> list[tuple[int, int]]:
        """Give the columns of each family in the output, if the families are kept apart."""
        widths = [_width(Span(*family), self.pca) for family in self.families or ()]  # type: ignore[arg-type]
        return list(pairwise(accumulate(widths, initial=0)))

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn from the rows `X`, in which NaN marks a missing value."""
        self.check_options()
        rows = validate_data(self, X, dtype=np.float32, ensure_all_finite="allow-nan")
        spans = as_spans(self.families, rows.shape[1])
        shares = np.sqrt([_width(span) for span in spans])
        parts = [
            self._fit_family(rows[:, span.start : span.stop], span.components, variance)
            for span, variance in zip(spans, _TOTAL_VARIANCE * shares / shares.sum(), strict=True)
        ]
        predictor = parts[0]
        if len(parts) > 1:
            ranges = (range(span.start, span.stop) for span in spans)
            widths = [rows.shape[1]] * len(parts)
            predictor = SideBySide(tuple(map(on_columns, parts, ranges, widths, strict=True)))
        self.predictor_ = predictor if self.keep_apart else _with_pca(predictor, rows, self.pca)
        self._n_features_out = self.predictor_.n_outputs
        return self

    def _fit_family(self, rows: np.ndarray, components: int | None, variance: float) -> Predictor:
        fill = self._filling(rows)
        zeros, ones = np.zeros_like(fill), np.ones_like(fill)
        part = _with_pca(Rescale(fill, zeros, ones), rows, components)
        origin, factor = self._scaling(part(rows), variance, is_reduced=components is not None)
        if components is None:
            part = Rescale(fill, origin, factor)
        else:
            part = Chain((part, Rescale(origin, origin, factor)))
        return _with_pca(part, rows, self.pca) if self.keep_apart else part

    def _filling(self, rows: np.ndarray) -> np.ndarray:
        if self.fill == "mean" and not np.isnan(rows).any():
            return rows.mean(axis=0, dtype=np.float64).astype(np.float32)
        imputer = SimpleImputer(strategy=_FILLS[self.fill], keep_empty_features=True)
        return imputer.fit(rows).statistics_.astype(np.float32)

    def _scaling(
        self, rows: np.ndarray, variance: float, is_reduced: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        if self.scale == "none":
            return np.zeros_like(rows[0]), np.ones_like(rows[0])
        low, high = rows.min(axis=0), rows.max(axis=0)
        mean = rows.mean(axis=0, dtype=np.float64).astype(np.float32)
        deviation = (rows - mean).std(axis=0).astype(np.float64)
        unit = deviation if self.scale == "standard" else (high - low).astype(np.float64)
        # A column that varies by rounding alone is constant, and is left out.
        varies = (high - low > 1e-6 * np.abs(mean)) & (deviation > 0)
        if is_reduced:
            unit = np.full_like(unit, unit.max())
        elif self.scale == "balanced" and self.families and varies.any():
            # A corner that was barely inked in training must not swamp the rest when it is.
            unit = np.maximum(unit, np.median(unit[varies]) / 4)
        factor = np.divide(1, unit, out=np.zeros_like(unit), where=varies)
        if self.scale == "balanced" and varies.any():
            factor *= np.sqrt(variance / np.square(deviation * factor).sum())
        return low if self.scale == "range" else mean, factor.astype(np.float32)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Give the prepared rows, as float32."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float32, ensure_all_finite="allow-nan", reset=False)
        return apply(self.predictor_, rows)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _width(span: Span, pca: int | None = None) -> int:
    return min(limit for limit in (span.stop - span.start, span.components, pca) if limit)


def _with_pca(predictor: Predictor, rows: np.ndarray, components: int | None) -> Predictor:
    """Follow `predictor` by a PCA. Components that too few rows cannot give are zero."""
    if components is None:
        return predictor
    check_count("components", components)
    if len(rows) > _PCA_ROWS:
        rows = rows[np.random.default_rng(0).choice(len(rows), _PCA_ROWS, replace=False)]
    rows = predictor(rows).astype(np.float64)
    axes = np.zeros((rows.shape[1], min(components, rows.shape[1])))
    if np.ptp(rows, axis=0).any():
        found = min(axes.shape[1], len(rows) - 1)
        solver = "covariance_eigh" if len(rows) > rows.shape[1] else "full"
        axes[:, :found] = PCA(found, svd_solver=solver).fit(rows).components_.T
    return Chain((predictor, affine(axes, -rows.mean(axis=0) @ axes)))

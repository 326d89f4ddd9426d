"""The methods to compare: every combination of features, preparation and classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from glyphwise.classifiers.preparation import Preparation
from glyphwise.ensembles import specs
from glyphwise.errors import InputError
from glyphwise.features.recipe import SIDE, Recipe
from glyphwise.grammar import join, parse_alternatives

DEFAULT, ALL_COLUMNS = "default", "table"
MOST_METHODS = 2000
_FEATURES = {"glyphs": "pixels, hog, directions", "features": ALL_COLUMNS}
_CLASSIFIERS = {
    "glyphs": "svm, knn, logistic",
    "features": "kernel-ridge, svm, svm(kernel='linear'), knn, logistic, random-forest, tree",
}

Choices = str | Sequence[Any] | None


@dataclass(frozen=True)
class Method:
    """One line of a comparison. The classifier "default" is the whole default recogniser."""

    features: str
    classifier: str
    scale: str = "balanced"
    pca: int | None = None
    cleanup: str = ""
    side: int = SIDE
    tune: bool = False

    @property
    def is_default(self) -> bool:
        return self.classifier == DEFAULT

    def __str__(self) -> str:
        if self.is_default:
            return "default recogniser"
        scale = f"scale {self.scale}" * (self.scale != "balanced")
        steps = self.cleanup, self.features, scale, self.pca and f"PCA {self.pca}", self.classifier
        return " > ".join(step for step in steps if step)


DEFAULT_RECOGNISER = Method("directions", DEFAULT)


def build_grid(
    kind: str,
    features: Choices = None,
    classifiers: Choices = None,
    *,
    scale: Choices = None,
    pca: int | Choices = None,
    cleanup: Choices = None,
    tune: bool = False,
) -> list[Method]:
    """Give every combination, after refusing what is misspelt.

    Each argument is text with commas between alternatives, or a list. With neither features nor
    classifiers, the default recogniser is among the methods for glyphs.
    """
    families = _alternatives(features, _FEATURES[kind])
    cleanups = ["" if steps == "none" else steps for steps in _alternatives(cleanup, "none")]
    names = _alternatives(classifiers, _CLASSIFIERS[kind])
    if kind == "features" and (any(cleanups) or DEFAULT in names):
        raise InputError("clean-up steps and the default recogniser need glyphs, not features")
    grid = []
    if DEFAULT in names or (kind == "glyphs" and features is None and classifiers is None):
        grid.append(Method(DEFAULT_RECOGNISER.features, DEFAULT, tune=tune))
    names = [name for name in names if name != DEFAULT]
    axes = families, names, _alternatives(scale, "balanced"), _sizes(pca), cleanups
    for family, name, scaling, size, steps in product(*axes):
        grid.append(Method(family, name, scaling, size, steps, tune=tune))
        if len(grid) > MOST_METHODS:
            raise InputError(f"a comparison can have {MOST_METHODS:,} methods at most")
        Preparation(scale=scaling, pca=size).check_options()
    for family, steps in product(families, cleanups) if kind == "glyphs" else ():
        Recipe(family, steps)
    return _buildable(grid)


def _buildable(grid: list[Method]) -> list[Method]:
    """Check the classifiers. Fusion is paired only with features that have families to fuse."""
    kept = []
    for method in grid:
        if not method.is_default:
            spec, count = specs.as_spec(method.classifier), method.features.count("+") + 1
            fuses_others = any("+" in other.features for other in grid) if count == 1 else False
            if fuses_others and specs.has_fusion(spec):
                continue
            specs.build(spec, [(at, at + 1) for at in range(count)])
        kept.append(method)
    return kept


def _alternatives(given: Choices, default: str) -> list[str]:
    given = default if given is None else given
    found: list[str] = []
    for item in given if isinstance(given, list | tuple) else [given]:
        if isinstance(item, str):
            found += map(join, parse_alternatives(item))
        else:
            found.append(str(specs.as_spec(item)))
    if not found:
        raise InputError("a list of alternatives is empty")
    return list(dict.fromkeys(found))


def _sizes(pca: int | Choices) -> list[Any]:
    if not isinstance(pca, str):
        return list(dict.fromkeys(pca)) if isinstance(pca, Sequence) and pca else [pca]
    words = [word.strip().lower() for word in pca.split(",")]
    if not all(word == "none" or (word.isdecimal() and len(word) < 10) for word in words):
        raise InputError(f"PCA sizes are written like 10,40,none, not {pca!r}")
    return list(dict.fromkeys(None if word == "none" else int(word) for word in words))

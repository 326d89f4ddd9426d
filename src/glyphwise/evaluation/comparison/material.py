"""What the fits work on. Each feature family is computed once, for all methods and trials.

That cannot leak, since a family looks at one glyph at a time and learns nothing.
"""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from glyphwise.classifiers.preparation import Span
from glyphwise.datasets.feature_tables import FeatureSet
from glyphwise.datasets.memory import check_fits
from glyphwise.errors import InputError
from glyphwise.evaluation.comparison.grid import ALL_COLUMNS, Method
from glyphwise.evaluation.comparison.splitting import Plan
from glyphwise.evaluation.comparison.study import Study
from glyphwise.features.describer import DirectionDescriber
from glyphwise.features.recipe import Recipe
from glyphwise.grammar import parse_joined
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.recognition.glyphs.learning import gather_rows
from glyphwise.recognition.holdout import Trial
from glyphwise.recognition.methods import families_of

Key = tuple[str, str, int]


class Family(NamedTuple):
    """One family's rows, the CPU seconds that a sample took, and the columns of nominal values."""

    rows: np.ndarray
    seconds: float = 0.0
    components: int | None = None
    nominal: tuple[slice, ...] = ()

    def sides(self, trial: Trial) -> list[np.ndarray]:
        """Give the training and test rows. A missing nominal value takes the training mode."""
        sides = [self.rows[chosen] for chosen in trial]
        for columns in self.nominal:
            counts = np.nansum(sides[0][:, columns], axis=0)
            for rows in sides:
                rows[np.isnan(rows[:, columns.start]), columns] = (
                    np.arange(len(counts)) == counts.argmax()
                )
        return sides


@dataclass(frozen=True, eq=False)
class Material:
    """All that a worker needs. `tiles` are there only if the default recogniser is."""

    plan: Plan
    targets: np.ndarray
    marks: np.ndarray
    families: dict[Key, Family]
    tiles: np.ndarray
    is_table: bool

    def families_of(self, method: Method) -> list[Family]:
        return [self.families[key] for key in _keys(method)]

    def spans_of(self, method: Method) -> list[Span] | None:
        """Give the families' columns. A whole table is none: its columns have unlike units."""
        spans: list[Span] = []
        for family in self.families_of(method):
            start = spans[-1].stop if spans else 0
            spans.append(Span(start, start + family.rows.shape[1], family.components))
        return None if self.is_table and len(spans) == 1 else spans


def prepare(study: Study, plan: Plan, methods: Iterable[Method]) -> Material:
    """Compute the families that `methods` use."""
    samples, methods = study.samples, set(methods)
    keys = sorted({key for method in methods if not method.is_default for key in _keys(method)})
    tiles_at = cache(lambda side: ink_tiles(samples.images, side=side))
    if isinstance(samples, FeatureSet):
        families = {key: _from_columns(samples, key[0]) for key in keys}
    else:
        recipes = {key: Recipe(*key) for key in keys}
        length = sum(recipe.length for recipe in recipes.values())
        check_fits("the features", 4 * length * len(samples))
        families = {key: _described(recipes[key], key[0], tiles_at(key[2])) for key in keys}
    wants_tiles = any(method.is_default for method in methods)
    tiles = tiles_at(DirectionDescriber.side) if wants_tiles else np.zeros(0)
    return Material(plan, study.targets, study.marks, families, tiles, study.kind == "features")


def _keys(method: Method) -> list[Key]:
    return [(str(spec), method.cleanup, method.side) for spec in parse_joined(method.features)]


def _described(recipe: Recipe, name: str, tiles: np.ndarray) -> Family:
    recipe(tiles[:1])  # Loading a kernel is no part of the time.
    seconds = []

    def rows_of(block: slice) -> np.ndarray:
        start = time.thread_time()
        rows = recipe(tiles[block])
        seconds.append(time.thread_time() - start)
        return rows

    rows = gather_rows(rows_of, len(tiles), recipe.length, f"Describing by {name}")
    return Family(rows, sum(seconds) / len(rows), families_of(recipe)[0].components)


def _from_columns(table: FeatureSet, name: str) -> Family:
    """Take the column `name` and those called `name_...`, with nominal ones as one-hot."""
    chosen = [
        (column.levels, values[:, None])
        for column, values in zip(table.columns, table.values.T, strict=True)
        if name == ALL_COLUMNS or f"{column.name.lower()}_".startswith(f"{name}_")
    ]
    if not chosen:
        raise InputError(
            f"{table.name}: has no column named {name} or {name}_...; "
            "if its rows are pixels, pass --kind glyphs"
        )
    check_fits(table.name, 4 * len(table) * sum(len(levels) or 1 for levels, _ in chosen))
    parts, nominal, start = [], [], 0
    for levels, values in chosen:
        if levels:
            hot = (values == np.arange(len(levels))).astype(np.float32)
            values = np.where(np.isnan(values), values, hot)
            nominal.append(slice(start, start + len(levels)))
        parts.append(values)
        start += values.shape[1]
    return Family(np.hstack(parts), nominal=tuple(nominal))

"""The enrolled writers, as they are saved."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from glyphwise.errors import InputError
from glyphwise.modelfile import Part, expect_indices, load_part, require
from glyphwise.writers.answers import Evidence, Identification
from glyphwise.writers.background import Background, bundled_background
from glyphwise.writers.glyphs import Glyphs
from glyphwise.writers.pca import Eigenglyphs
from glyphwise.writers.samples import Sample, take_samples, without_copies
from glyphwise.writers.shape_matcher import ShapeMatcher
from glyphwise.writers.stroke_matcher import StrokeMatcher

METHODS = ("default", "pca", "pca-summed")
MOST_UNIT = 5


@dataclass(frozen=True, eq=False)
class WriterModel(Part, kind="writer-model"):
    """Enough of each writer's hand to identify it, to show it, and to enrol others beside it.

    Attributes
    ----------
    names : tuple of str
    method : str
    unit : int
        The glyphs that the paper's method stacks into one vector.
    glyphs : Glyphs
    owners : ndarray of int32
        The writer of each glyph.
    strokes : StrokeMatcher or None
        Present if words, lines or pages were enrolled.
    shapes : ShapeMatcher or None
        Present if only glyphs were. Otherwise it is fitted when a glyph is first asked about.
    """

    names: tuple[str, ...]
    method: str
    unit: int
    glyphs: Glyphs
    owners: np.ndarray
    strokes: StrokeMatcher | None = None
    shapes: ShapeMatcher | None = None

    def __post_init__(self) -> None:
        count = len(self.names)
        require(0 < count == len(set(self.names)), "the writers' names are missing or repeated")
        require(self.method in METHODS and 1 <= self.unit <= MOST_UNIT, "the method is unknown")
        expect_indices("owners", self.owners, count, len(self.glyphs))
        require(len(np.unique(self.owners)) == count, "a writer has no glyphs")
        require(not self.strokes or len(self.strokes.mixer) == count, "a tally is missing")
        require(not self.shapes or self.shapes.habits.n_outputs == count, "a score is missing")

    def summary(self) -> dict[str, str]:
        """Describe the model in a few lines."""
        rows = {
            "Writers": f"{len(self.names):,}: {', '.join(self.names)}",
            "Method": self.method + f", in units of {self.unit}" * (self.unit > 1),
            "Keeps": f"{len(self.glyphs):,} glyphs"
            + ", and a tally of strokes" * bool(self.strokes),
        }
        return rows | ({"Credit": self.strokes.background.credit} if self.strokes else {})

    def identify(self, samples: Sequence[Sample]) -> Identification:
        """Rank the writers for samples that are all by one hand."""
        samples = without_copies(samples)
        return self.identify_groups(samples, [range(len(samples))])[0]

    def identify_groups(
        self, samples: Sequence[Sample], groups: Sequence[Sequence[int]]
    ) -> list[Identification]:
        """Answer for each group of samples. One that is in many groups is examined once."""
        queries = [Sample.join([samples[at] for at in group]) for group in groups]
        found = [self._weigh_whole(query) for query in queries]
        open_ = [at for at, each in enumerate(queries) if not found[at] and len(each.glyphs)]
        if open_ and self.method == "default" and len(self.names) > 1:
            needed = sorted({at for query in open_ for at in groups[query]})
            parts = [samples[at].glyphs for at in needed]
            opinions = self._shapes.opinions(Glyphs.join(parts))
            split = dict(
                zip(needed, np.split(opinions, np.cumsum([*map(len, parts)])), strict=False)
            )
            for query in open_:
                found[query] = self._shapes.weigh(
                    np.concatenate([split[at] for at in groups[query]])
                )
        elif open_ and self.method == "default" and not self.strokes:
            raise InputError("glyphs can be told apart only among two or more enrolled writers")
        return [Identification.of(self.names, each) if each else Identification() for each in found]

    def _weigh_whole(self, query: Sample) -> Evidence | None:
        if self.method != "default":
            return self._eigenglyphs.weigh(query.glyphs.frames, summed=self.method != "pca")
        if self.strokes and query.tally and query.is_running:
            return self.strokes.weigh(query.tally)
        return None

    @cached_property
    def _shapes(self) -> ShapeMatcher:
        if self.shapes:
            return self.shapes
        from glyphwise.writers.shape_training import fit_shapes

        return fit_shapes(self.glyphs, self.owners, len(self.names))

    @cached_property
    def _eigenglyphs(self) -> Eigenglyphs:
        return Eigenglyphs(self.glyphs.frames, self.owners, len(self.names), self.unit)


def load_writers(path: str | os.PathLike[str]) -> WriterModel:
    return load_part(path, WriterModel)


def background_of(model: WriterModel | None) -> Background:
    """Give the background that new samples must be measured against."""
    return model.strokes.background if model and model.strokes else bundled_background()


def samples_for(images: Any, method: str, background: Background) -> list[Sample]:
    return take_samples(images, background.codebook if method == "default" else None)

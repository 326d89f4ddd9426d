"""A checked choice of families and clean-up steps, and the work of applying it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from glyphwise.errors import InputError
from glyphwise.features.blocks import Block, Shape
from glyphwise.features.options import options_of, settle
from glyphwise.features.registry import FAMILIES, Family
from glyphwise.grammar import Spec, look_up, parse_joined
from glyphwise.imaging.cleanup import STEPS, centre
from glyphwise.imaging.framing import resize, standard_glyphs

SIDE = 64
SIDES = range(16, 257)
MAX_FAMILIES, MAX_STEPS, MAX_VALUES = 32, 8, 50_000

# So many pixels, as floats, stay in the processor's cache.
_BLOCK_PIXELS = 1 << 18


class Reduction(NamedTuple):
    """Columns of a description that are to be replaced by their first principal components."""

    name: str
    columns: slice
    components: int


@dataclass(frozen=True)
class Term:
    """One family of a recipe. `name` is the family's, with a number if it is there again."""

    name: str
    family: Family
    options: dict[str, Any]
    shape: Shape
    blocks: list[Block]
    columns: slice

    def describe(self, seen: np.ndarray) -> np.ndarray:
        return self.family.function(seen, **self.options)


class Recipe:
    """Families such as "hog+lbp", after clean-up steps such as "erode+dilate(size=3)".

    Parameters
    ----------
    spec, cleanup : str
    side : int
        The side of the tiles that it takes, at which the steps work.
    given : (int, int), optional
        It takes images of this shape instead, and neither crops nor scales them.
    """

    def __init__(
        self, spec: str, cleanup: str = "", side: int = SIDE, given: Shape | None = None
    ) -> None:
        if not isinstance(side, int | np.integer) or side not in SIDES:
            raise InputError(f"side must be from {SIDES[0]} to {SIDES[-1]} pixels, not {side!r}")
        if given and cleanup:
            raise InputError("images that are described as given cannot also be cleaned up")
        self._is_as_given, self._shape = bool(given), given or (int(side), int(side))
        self._steps = []
        for step in _parse(cleanup, MAX_STEPS, "clean-up steps") if cleanup != "" else ():
            function = look_up(step.name, STEPS, "clean-up step")
            self._steps.append((function, settle(step, options_of(function))))
        self.terms: list[Term] = []
        self.length = 0
        uses: Counter[str] = Counter()
        for part in _parse(spec, MAX_FAMILIES, "feature families"):
            uses[part.name] += 1
            self._add(part, part.name if uses[part.name] == 1 else f"{part.name}{uses[part.name]}")
        if self.length > MAX_VALUES and not given:
            raise InputError(f"{spec} has {self.length:,} values, past the limit of {MAX_VALUES:,}")

    @property
    def names(self) -> list[str]:
        return [
            name for term in self.terms for block in term.blocks for name in block.names(term.name)
        ]

    @property
    def reductions(self) -> tuple[Reduction, ...]:
        """The PCAs that the rows want. A family asks for one by having the option `components`."""
        return tuple(
            Reduction(term.name, term.columns, term.options["components"])
            for term in self.terms
            if "components" in term.options
        )

    def __call__(self, tiles: np.ndarray) -> np.ndarray:
        """Give float32 rows, in the caller's thread."""
        rows = np.empty((len(tiles), self.length), np.float32)
        step = max(1, _BLOCK_PIXELS // (self._shape[0] * self._shape[1]))
        for start in range(0, len(tiles), step):
            views = self.views(tiles[start : start + step])
            for term, seen in zip(self.terms, views, strict=True):
                rows[start : start + step, term.columns] = term.describe(seen)
        return rows

    def views(self, tiles: np.ndarray) -> list[np.ndarray]:
        """Give the glyphs as each term sees them."""
        if self._is_as_given:
            return [tiles] * len(self.terms)
        glyphs = standard_glyphs(tiles)
        for step, options in self._steps:
            glyphs = step(glyphs, **options)
        frames = [(term.family.is_centred, term.shape) for term in self.terms]
        centred = centre(glyphs) if any(is_centred for is_centred, _ in frames) else glyphs
        made = {frame: resize(centred if frame[0] else glyphs, frame[1]) for frame in set(frames)}
        return [made[frame] for frame in frames]

    def _add(self, spec: Spec, name: str) -> None:
        family = look_up(spec.name, FAMILIES, "feature family")
        options = settle(spec, family.options)
        size = options.pop("size")
        if size and self._is_as_given:
            raise InputError(f"{spec.name}: images that are described as given take no size")
        shape = self._shape if self._is_as_given else (size, size) if size else family.frame
        shape = shape or self._shape
        blocks = family.layout(shape, **options)
        start, self.length = self.length, self.length + sum(block.size for block in blocks)
        if options.get("components", 0) > self.length - start:
            raise InputError(
                f"{spec.name}: {self.length - start} values cannot give "
                f"{options['components']} components"
            )
        self.terms.append(Term(name, family, options, shape, blocks, slice(start, self.length)))


def _parse(text: str, limit: int, what: str) -> tuple[Spec, ...]:
    specs = parse_joined(text)
    if len(specs) > limit:
        raise InputError(f"at most {limit} {what} can be joined, not {len(specs)}")
    return specs

"""Every feature family. Its code, a file in `families/`, is imported when it is first used."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from glyphwise.features.blocks import Block, Shape
from glyphwise.features.options import Option, options_of

SURVEY = (
    'Patel, Jagtap and Kale, "A Survey on Feature Extraction Methods for Handwritten Digits '
    'Recognition"'
)
ENGLISH = (
    'Shubhangi and Hiremath, "Handwritten English character recognition by combining SVM '
    'classifier"'
)
VSPCA = (
    'More, Yawalkar and Kharat, "Handwritten Devanagari Text Recognition using Single Classifier '
    'Approach with VSPCA Scheme"'
)
LAMPUNG = (
    'Junaidi, Trianingsih and Iqbal, "Writer Identification of Lampung Handwritten Documents '
    'Based on Selected Characters"'
)
ENSEMBLES = 'Govindarajan, "Analysis of Ensemble Models for Handwriting Recognition"'
OWN = "glyphwise"

_SIZES = range(4, 129)
_TURNS = ("rotation", "mirroring")


@dataclass(frozen=True)
class Family:
    """What is known of a family without importing it.

    Attributes
    ----------
    name : str
    module : str
        Its file in `glyphwise.features.families`.
    source : str
    length : int
        The number of values under the default options, after any PCA.
    frame : (int, int) or None
        The height and width at which it sees a glyph, unless the option `size` is given.
        None is the glyph as the clean-up steps leave it.
    invariances : tuple of str
        What leaves its values unchanged, beyond a glyph's place, size and polarity, on which no
        family depends.
    is_reconstruction : bool
        The paper leaves the definition open, and this is one reading of it.
    is_centred : bool
        It sees the glyph with the centroid in the middle.
    """

    name: str
    module: str
    source: str
    length: int
    frame: Shape | None
    invariances: tuple[str, ...] = ()
    is_reconstruction: bool = False
    is_centred: bool = False

    @property
    def function(self) -> Callable[..., np.ndarray]:
        return self._load("")

    @property
    def layout(self) -> Callable[..., list[Block]]:
        return self._load("_layout")

    @property
    def options(self) -> dict[str, Option]:
        return {**options_of(self.function), "size": Option(None, _SIZES)}

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").partition("\n")[0]

    @property
    def class_name(self) -> str:
        """The name of its scikit-learn transformer: RowHistogram, or HOG for an acronym."""
        return self.name.upper() if len(self.name) <= 3 else self.name.title().replace("-", "")

    def _load(self, suffix: str) -> Any:
        module = import_module(f"glyphwise.features.families.{self.module}")
        return getattr(module, self.name.replace("-", "_") + suffix)


_LINES = (
    Family("diagonal", "diagonal", SURVEY, 69, (90, 60)),
    Family("hotspot", "hotspot", SURVEY, 100, (40, 40), is_reconstruction=True),
    Family("reservoir", "reservoir", SURVEY, 4, (48, 48)),
    Family("holes", "holes", SURVEY, 2, None, _TURNS),
    Family("max-profile", "profiles", SURVEY, 4, (48, 48), is_reconstruction=True),
    Family("contour-angular", "contour_angular", SURVEY, 192, (40, 40), is_reconstruction=True),
    Family("distance-profile", "profiles", SURVEY, 128, (32, 32)),
    Family("centroid-zones", "centroid_zones", SURVEY, 100, (50, 50)),
    Family("hough", "zone_peaks", SURVEY, 25, (50, 50), is_reconstruction=True),
    Family("four-view", "zone_peaks", SURVEY, 25, (50, 50), is_reconstruction=True),
    Family("projections", "projections", ENGLISH, 62, (16, 16), (), True, is_centred=True),
    Family("primitives", "primitives", ENGLISH, 54, (16, 16), (), True, is_centred=True),
    Family("eccentricity", "eccentricity", VSPCA, 1, None, _TURNS),
    Family("euler", "euler", VSPCA, 2, None, _TURNS),
    Family("row-histogram", "projections", VSPCA, 20, (20, 20), ("left-right mirroring",)),
    Family("column-histogram", "projections", VSPCA, 20, (20, 20), ("up-down mirroring",)),
    Family("hog", "hog", VSPCA, 400, (36, 36), is_reconstruction=True),
    Family("lbp", "lbp", VSPCA, 60, (24, 24), is_reconstruction=True),
    Family("statistics", "statistics", VSPCA, 110, (30, 30), is_reconstruction=True),
    Family("pixels", "pixels", ENSEMBLES, 256, (16, 16)),
    Family("eigenglyphs", "pixels", LAMPUNG, 50, (32, 32)),
    Family("directions", "directions", OWN, 800, (32, 32)),
)
FAMILIES = {family.name: family for family in _LINES}

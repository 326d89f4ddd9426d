"""What a model says about itself."""

from dataclasses import dataclass
from math import sqrt

from glyphwise.modelfile import Part, require


def wilson_interval(accuracy: float, n: int) -> tuple[float, float]:
    """Give the 95% interval of a share of `n` trials."""
    pull = 1.96**2 / n
    reach = sqrt(pull * accuracy * (1 - accuracy) + pull**2 / 4)
    return (accuracy + pull / 2 - reach) / (1 + pull), (accuracy + pull / 2 + reach) / (1 + pull)


@dataclass(frozen=True)
class Estimate(Part, kind="estimate"):
    """Accuracy on samples that were kept out of a trial fit.

    Attributes
    ----------
    accuracy : float
    n : int
        How many samples were held out.
    by_writer : bool
        Whether their writers were kept out too. Copies of an image always are.
    untested_classes : int
        Classes of which no sample could be held out.
    """

    accuracy: float
    n: int
    by_writer: bool
    untested_classes: int

    def __post_init__(self) -> None:
        require(0 <= self.accuracy <= 1 and 0 < self.n < 2**63, "the estimate is out of range")

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.accuracy, self.n)

    def __str__(self) -> str:
        low, high = self.interval
        whose = " by unseen writers" if self.by_writer else ""
        text = (
            f"{self.accuracy:.2%} ({low:.1%} to {high:.1%}) on {self.n:,} held-out samples{whose}"
        )
        if self.untested_classes:
            text += f"; classes with no sample held out: {self.untested_classes:,}"
        return text


@dataclass(frozen=True)
class Recipe(Part, kind="recipe"):
    """How a glyph model is made. The fields are those of `GlyphRecognizer`."""

    features: str = "directions"
    classifier: str = "kernel-ridge"
    cleanup: str = ""
    side: int | None = None
    scale: str = "balanced"
    pca: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Card(Part, kind="card"):
    """A model's recipe, the name, size and makers of its training data, and its estimate."""

    recipe: Recipe
    data: str
    n_samples: int
    estimate: Estimate | None
    credit: str = ""

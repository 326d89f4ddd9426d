"""The feature families as scikit-learn transformers."""

import inspect
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.decomposition import PCA
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from glyphwise.errors import InputError
from glyphwise.features.options import in_words
from glyphwise.features.recipe import SIDE, Recipe
from glyphwise.features.registry import Family
from glyphwise.grammar import Spec
from glyphwise.imaging.tiles import GreyImages, ink_tiles
from glyphwise.inputs.batches import as_grey_images
from glyphwise.inputs.estimator_tags import ImageEstimator
from glyphwise.parallel import map_blocks

_BLOCK = 256


class GlyphFeatures(TransformerMixin, ImageEstimator):
    """Describe glyphs by any feature families, on all cores.

    It takes an (n, h, w) array, rows of flattened square images, or a list of arrays, PIL images
    and paths of any sizes, in either polarity.

    Parameters
    ----------
    features : str
        Families joined by "+", with any options: "hog+hotspot(directions=8)".
    cleanup : str
        Steps joined by "+", in order: erode, dilate, smooth, thin, centre, deslant, stretch.
    side : int
        The side in pixels at which the steps work.
    as_given : bool
        Describe the images as they are: no cropping, scaling or change of polarity. High values
        are ink, and the shape of the images may decide the length of the rows.

    Attributes
    ----------
    recipe_ : Recipe
    pcas_ : list of PCA
        One for each use of `eigenglyphs`. Nothing else is learnt.
    """

    def __init__(
        self, features: str = "hog", *, cleanup: str = "", side: int = SIDE, as_given: bool = False
    ) -> None:
        self.features = features
        self.cleanup = cleanup
        self.side = side
        self.as_given = as_given

    def fit(self, X: Any, y: Any = None) -> Self:
        images = self._start(X)
        if self.recipe_.reductions:
            self._fit_pcas(self._describe(images))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        rows = self._describe(self._start(X))
        self._fit_pcas(rows)
        return self._reduce(rows)

    def transform(self, X: Any) -> np.ndarray:
        """Give float32 rows, one for each image."""
        check_is_fitted(self, "recipe_")
        return self._reduce(self._describe(as_grey_images(X)))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self, "recipe_")
        names = self.recipe_.names
        for (name, columns, _), pca in reversed(self._reductions()):
            names[columns] = [f"{name}_component{at}" for at in range(pca.n_components_)]
        return np.array(names, object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _spec(self) -> str:
        return self.features

    def _recipe_for(self, image: np.ndarray) -> Recipe:
        return Recipe(self._spec(), self.cleanup, self.side, image.shape if self.as_given else None)

    def _start(self, X: Any) -> GreyImages:
        images = as_grey_images(X)
        if not len(images):
            raise InputError("there are no images to fit to")
        self.recipe_ = self._recipe_for(images[0])
        self.pcas_: list[PCA] = []
        return images

    def _describe(self, images: GreyImages) -> np.ndarray:
        rows = np.empty((len(images), self.recipe_.length), np.float32)
        if self.as_given:
            for chosen, stack in _by_shape(images):
                rows[chosen] = self._describe_stack(stack)
            return rows

        def fill(block: slice) -> None:
            rows[block] = self.recipe_(ink_tiles(images[block], side=self.side))

        map_blocks(fill, len(images), _BLOCK, "Describing glyphs")
        return rows

    def _describe_stack(self, stack: np.ndarray) -> np.ndarray:
        recipe = self._recipe_for(stack[0])
        layouts = [
            [block.shape for term in each.terms for block in term.blocks]
            for each in (recipe, self.recipe_)
        ]
        if layouts[0] != layouts[1]:
            height, width = self.recipe_.terms[0].shape
            raise InputError(
                f"described as given, an image of {stack.shape[1]} x {stack.shape[2]} pixels has "
                f"other values than the first, of {height} x {width}"
            )
        return np.concatenate(map_blocks(lambda block: recipe(stack[block]), len(stack), _BLOCK))

    def _fit_pcas(self, rows: np.ndarray) -> None:
        # Identical images have no variance to take shares of.
        with np.errstate(invalid="ignore", divide="ignore"):
            self.pcas_ = [
                PCA(min(components, len(rows)), random_state=0).fit(rows[:, columns])
                for _, columns, components in self.recipe_.reductions
            ]

    def _reductions(self) -> list[tuple[Any, PCA]]:
        return list(zip(self.recipe_.reductions, self.pcas_, strict=True))

    def _reduce(self, rows: np.ndarray) -> np.ndarray:
        for (_, columns, _), pca in reversed(self._reductions()):
            reduced = (rows[:, columns] - pca.mean_) @ pca.components_.T
            rows = np.hstack([rows[:, : columns.start], reduced, rows[:, columns.stop :]])
        return rows


def _by_shape(images: GreyImages) -> list[tuple[slice | list[int], np.ndarray]]:
    if isinstance(images, np.ndarray):
        return [(slice(None), images)] if len(images) else []
    groups: dict[tuple[int, ...], list[int]] = {}
    for index, image in enumerate(images):
        groups.setdefault(image.shape, []).append(index)
    return [(chosen, np.stack([images[at] for at in chosen])) for chosen in groups.values()]


class _OneFamily(GlyphFeatures):
    family: ClassVar[Family]

    def _spec(self) -> str:
        return str(
            Spec(self.family.name, (), {key: getattr(self, key) for key in self.family.options})
        )


@cache
def transformer_class(family: Family) -> type[GlyphFeatures]:
    """Make the class of one family, whose parameters are its options and those that all share."""
    own, _, *shared = inspect.signature(GlyphFeatures.__init__).parameters.values()
    options = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=option.default)
        for key, option in family.options.items()
    ]
    signature = inspect.Signature([own, *options, *shared])

    def __init__(self: Any, *arguments: Any, **parameters: Any) -> None:
        given = signature.bind(self, *arguments, **parameters).arguments
        for parameter in (*options, *shared):
            setattr(self, parameter.name, given.get(parameter.name, parameter.default))

    # scikit-learn learns an estimator's parameters from this.
    vars(__init__)["__signature__"] = signature
    described = "".join(
        f"{key} : {in_words(option.allowed)}\n" for key, option in family.options.items()
    )
    members = {
        "__init__": __init__,
        "__module__": "glyphwise.features",
        "__doc__": f"{inspect.getdoc(family.function)}\n\nParameters\n----------\n{described}"
        "cleanup, side, as_given\n    As for GlyphFeatures.\n",
        "family": family,
    }
    return type(family.class_name, (_OneFamily,), members)

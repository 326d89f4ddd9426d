"""glyphwise info"""

import json
import textwrap
from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from glyphwise.cli.terminal import printable, say

if TYPE_CHECKING:
    from glyphwise.recognition.glyphs.model import GlyphModel
    from glyphwise.recognition.lines.model import LineModel


def info(
    model: Annotated[
        str | None, typer.Argument(metavar="[MODEL]", help="A bundled name or a model file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """List the models and methods, or show a model's card."""
    if model is None:
        _show_catalogue(as_json)
    else:
        _show_card(model, as_json)


def _show_catalogue(as_json: bool) -> None:
    from glyphwise.classifiers import CLASSIFIERS
    from glyphwise.ensembles import ENSEMBLES
    from glyphwise.features.registry import FAMILIES
    from glyphwise.imaging.cleanup import STEPS
    from glyphwise.recognition.loading import as_model, bundled_names

    catalogue = {
        "models": {name: " ".join(as_model(name).labels) for name in bundled_names()},
        "features": {name: family.summary for name, family in FAMILIES.items()},
        "cleanup": {name: (step.__doc__ or "").partition("\n")[0] for name, step in STEPS.items()},
        "classifiers": {name: method.summary for name, method in CLASSIFIERS.items()},
        "ensembles": {name: method.summary for name, method in ENSEMBLES.items()},
    }
    if as_json:
        print(json.dumps(catalogue, ensure_ascii=False))
        return
    for title, entries in catalogue.items():
        say(title.capitalize())
        _show_table(entries, indent="  ", width=19)


def _show_card(name: str, as_json: bool) -> None:
    from glyphwise.recognition.glyphs.model import GlyphModel
    from glyphwise.recognition.loading import as_model, names_writers

    if names_writers(name):
        from glyphwise.writers.model import load_writers

        writers = load_writers(name)
        facts = {"kind": writers.kind, "writers": writers.names, "method": writers.method}
        rows = writers.summary()
    else:
        model = as_model(name)
        facts = {"kind": model.kind, "labels": model.labels, **asdict(model.card)}
        rows = _glyph_rows(model) if isinstance(model, GlyphModel) else _line_rows(model)
    if as_json:
        print(json.dumps(facts, ensure_ascii=False))
    else:
        _show_table({key: value for key, value in rows.items() if value}, indent="", width=12)


def _line_rows(model: "LineModel") -> dict[str, str]:
    card = model.card
    return {
        "Reads": "words and lines",
        "Characters": f"{len(model.labels):,}: {' '.join(model.labels)}",
        "Trained on": f"{card.n_samples:,} lines" + (f" of {card.data}" if card.data else ""),
        "Minutes": f"{card.minutes:.1f}",
        "Estimate": str(card.estimate or "none, as no line could be held out"),
        "Notes": card.notes,
        "Seed": str(card.seed),
        "Credit": card.credit,
    }


def _glyph_rows(model: "GlyphModel") -> dict[str, str]:
    card, recipe = model.card, model.card.recipe
    return {
        "Classes": f"{len(model.labels):,}: {' '.join(model.labels)}",
        "Trained on": f"{card.n_samples:,} samples" + (f" of {card.data}" if card.data else ""),
        "Estimate": str(card.estimate or "none, as no sample could be held out"),
        "Clean-up": recipe.cleanup + (f" at {recipe.side} pixels" if recipe.side else ""),
        "Features": recipe.features,
        "Scaling": "" if recipe.scale == "balanced" else recipe.scale,
        "PCA": str(recipe.pca or ""),
        "Classifier": recipe.classifier,
        "Seed": str(recipe.seed),
        "Credit": card.credit,
    }


def _show_table(rows: Mapping[str, str], indent: str, width: int) -> None:
    for key, value in rows.items():
        head = f"{indent}{key:<{width}}"
        print(
            textwrap.fill(
                printable(value), 100, initial_indent=head, subsequent_indent=" " * len(head)
            )
        )

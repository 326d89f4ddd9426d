"""glyphwise train"""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from glyphwise.cli.data import DATA_HELP, KindOption, claim_beside_data, confusions_line, load_data
from glyphwise.cli.first_run import announce_compiling
from glyphwise.cli.terminal import UsageFault, checking_options, say
from glyphwise.errors import ModelFileError

_SUSPECTS_SHOWN = 10
_FOR_LINES: dict[str, Any] = {"rich_help_panel": "For transcribed lines"}


def train(
    data: Annotated[list[str], typer.Argument(metavar="DATA...", help=DATA_HELP)],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The .gw file.")],
    base: Annotated[
        str | None,
        typer.Option("--from", metavar="MODEL", help="Add the samples and classes to this model."),
    ] = None,
    features: Annotated[
        str | None, typer.Option(metavar="FAMILIES", help="Such as hog+lbp. See: glyphwise info")
    ] = None,
    classifier: Annotated[
        str | None,
        typer.Option(metavar="METHOD", help="Such as \"bagging(svm(kernel='poly'), n=2)\"."),
    ] = None,
    cleanup: Annotated[
        str | None, typer.Option(metavar="STEPS", help="Such as deslant+smooth.")
    ] = None,
    side: Annotated[
        int | None, typer.Option(metavar="PIXELS", help="The size at which the clean-up works.")
    ] = None,
    scale: Annotated[
        str | None,
        typer.Option(metavar="balanced|standard|range|none", help="How features are scaled."),
    ] = None,
    pca: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Keep so many principal components.")
    ] = None,
    tune: Annotated[
        bool, typer.Option("--tune", help="Search the classifier's options in the training data.")
    ] = False,
    seed: Annotated[int | None, typer.Option(metavar="N", help="0 by default.")] = None,
    minutes: Annotated[
        float | None,
        typer.Option(metavar="N", help="How long to train; up to 18 by default.", **_FOR_LINES),
    ] = None,
    text: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="More text in the language, as UTF-8.", **_FOR_LINES),
    ] = None,
    font: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Compose lines from it. May be repeated.", **_FOR_LINES),
    ] = None,
    glyphs: Annotated[
        str | None,
        typer.Option(metavar="DATA", help="Compose lines from these glyphs.", **_FOR_LINES),
    ] = None,
    kind: KindOption = None,
    all_suspects: Annotated[
        bool, typer.Option("--all-suspects", help="Name every sample that looks mislabelled.")
    ] = False,
) -> None:
    """Learn a recogniser from labelled glyphs, or from transcribed words, lines or pages."""
    fonts = font or []
    claim_beside_data(output, [*data, base, glyphs, *(str(f) for f in (text, *fonts) if f)])
    _spare(output)
    from glyphwise.cli.train_lines import line_settings, train_lines
    from glyphwise.datasets import sample_kind
    from glyphwise.modelfile import save_part
    from glyphwise.recognition.glyphs.model import GlyphModel
    from glyphwise.recognition.glyphs.training import choose_recipe, train_glyph_model
    from glyphwise.recognition.loading import as_glyph_model, as_line_model, as_model

    found = as_model(base) if base else None
    earlier = found if isinstance(found, GlyphModel) else None
    with checking_options():
        options = {"features": features, "cleanup": cleanup, "side": side, "scale": scale}
        recipe = choose_recipe(earlier, classifier=classifier, pca=pca, seed=seed, **options)
        settings = line_settings(minutes, text, fonts, seed)
    whole = load_data(data, kind)
    samples = whole.training_part()
    part = "" if whole.splits is None else "the training part of "
    # A model may be passed on, so it does not keep the folders of its data.
    name = " + ".join(Path(source).resolve().name for source in data)
    if sample_kind(whole) == "lines":
        _refuse("lines", "glyphs", classifier=classifier, pca=pca, tune=tune or None, **options)
        with checking_options():
            start_from = as_line_model(base) if base else None
        say(f"Training on {len(samples):,} transcribed lines or pages from {part}{whole.name}")
        suspects = train_lines(samples, settings, glyphs, start_from, name, output)
        _name_suspects(suspects, samples.sources, all_suspects)
        return
    _refuse("glyphs", "lines", minutes=minutes, text=text, font=fonts or None, glyphs=glyphs)
    with checking_options():
        earlier = earlier or (as_glyph_model(base) if base else None)
    classes = len(set(samples.labels.tolist()))
    say(f"Training on {len(samples):,} glyphs of {classes:,} classes from {part}{whole.name}")
    announce_compiling()

    start = time.perf_counter()
    model, report = train_glyph_model(
        samples.images,
        samples.labels,
        recipe,
        groups=samples.groups,
        base=earlier,
        tune=tune,
        name=name,
    )
    save_part(model, output)

    if tune:
        say(f"Tuned: {model.card.recipe.classifier}")
    say(f"Estimated accuracy: {report.estimate or 'unknown, as no sample could be held out'}")
    if report.confusions:
        say(confusions_line(report.confusions))
    _name_suspects(report.suspects, samples.sources, all_suspects)
    seconds = time.perf_counter() - start
    say(f"Saved {output}, with {len(model.labels):,} classes, in {seconds:.1f} s")


def _spare(output: Path) -> None:
    """Replace only an earlier recogniser: `-o *.npz` or a slip must cost no data and no writers."""
    from glyphwise.recognition.loading import names_writers

    if not (output.is_file() and output.stat().st_size):
        return
    try:
        is_replaceable = not names_writers(output)
    except ModelFileError:
        is_replaceable = output.suffix == ".gw"
    if not is_replaceable:
        raise UsageFault(
            f"{output}: holds something other than a recogniser, and will not be overwritten; "
            "delete it or choose another name"
        )


def _refuse(held: str, other: str, **options: object) -> None:
    for option, value in options.items():
        if value is not None:
            raise UsageFault(
                f"--{option} is for {other}, and the data holds {held}; "
                f"if it does not, pass --kind {other}"
            )


def _name_suspects(
    suspects: Sequence[tuple[int, str, str]], sources: Sequence[str], in_full: bool
) -> None:
    if suspects:
        say(f"Samples that look mislabelled: {len(suspects):,}")
    shown = suspects if in_full else suspects[:_SUSPECTS_SHOWN]
    for position, label, looks_like in shown:
        say(f"  {sources[position]}: labelled {label}, looks like {looks_like or 'nothing'}")
    if len(shown) < len(suspects):
        say("  and more; --all-suspects names them all")

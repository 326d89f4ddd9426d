"""glyphwise train"""

import time
from pathlib import Path
from typing import Annotated

import typer

from glyphwise.cli.data import DATA_HELP, KindOption, claim_beside_data, confusions_line, load_data
from glyphwise.cli.terminal import announce_compiling, checking_options, say
from glyphwise.errors import InputError

_SUSPECTS_SHOWN = 10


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
    kind: KindOption = None,
    all_suspects: Annotated[
        bool, typer.Option("--all-suspects", help="Name every sample that looks mislabelled.")
    ] = False,
) -> None:
    """Learn a recogniser from labelled samples."""
    claim_beside_data(output, [*data, base])
    from glyphwise.datasets import sample_kind
    from glyphwise.modelfile import save_part
    from glyphwise.recognition.glyph_training import choose_recipe, train_glyph_model
    from glyphwise.recognition.loading import as_model

    earlier = as_model(base) if base else None
    with checking_options():
        options = {"features": features, "cleanup": cleanup, "side": side, "scale": scale}
        recipe = choose_recipe(earlier, classifier=classifier, pca=pca, seed=seed, **options)
    whole = load_data(data, kind)
    if sample_kind(whole) == "lines":
        raise InputError(
            f"{whole.name}: holds transcribed lines, and only single glyphs can be learnt; "
            "if each label names one glyph, pass --kind glyphs"
        )
    samples = whole.training_part()
    part = "" if whole.splits is None else "the training part of "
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
        # A model may be passed on, so it does not keep the folders of its data.
        name=" + ".join(Path(source).resolve().name for source in data),
    )
    save_part(model, output)

    if tune:
        say(f"Tuned: {model.card.recipe.classifier}")
    say(f"Estimated accuracy: {report.estimate or 'unknown, as no sample could be held out'}")
    if report.confusions:
        say(confusions_line(report.confusions))
    if report.suspects:
        say(f"Samples that look mislabelled: {len(report.suspects):,}")
    shown = report.suspects if all_suspects else report.suspects[:_SUSPECTS_SHOWN]
    for position, label, looks_like in shown:
        say(f"  {samples.sources[position]}: labelled {label}, looks like {looks_like}")
    if len(shown) < len(report.suspects):
        say("  and more; --all-suspects names them all")
    seconds = time.perf_counter() - start
    say(f"Saved {output}, with {len(model.labels):,} classes, in {seconds:.1f} s")

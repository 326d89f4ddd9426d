"""glyphwise features"""

from pathlib import Path
from typing import Annotated

import typer

from glyphwise.cli.data import DATA_HELP, KindOption, claim_beside_data, load_data
from glyphwise.cli.first_run import announce_compiling
from glyphwise.cli.outputs import Outputs
from glyphwise.cli.terminal import UsageFault, checking_options, say
from glyphwise.errors import InputError


def features(
    data: Annotated[
        str, typer.Argument(metavar="DATA", help=f"{DATA_HELP} To draw, one image will do.")
    ],
    families: Annotated[
        str, typer.Option("--features", metavar="FAMILIES", help="See: glyphwise info")
    ] = "hog+lbp",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="TABLE", help="A .csv, .arff or .npz file."),
    ] = None,
    cleanup: Annotated[str, typer.Option(metavar="STEPS", help="Such as deslant+smooth.")] = "",
    side: Annotated[
        int | None,
        typer.Option(metavar="PIXELS", help="The size at which the steps work; 64 by default."),
    ] = None,
    draw: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Draw what the families see in one glyph.")
    ] = None,
    sample: Annotated[
        int, typer.Option(min=0, metavar="N", help="The glyph to draw, counting from 0.")
    ] = 0,
    kind: KindOption = None,
) -> None:
    """Write the features of labelled glyphs as a table, or draw those of one."""
    from glyphwise.datasets import sample_kind
    from glyphwise.exports.feature_pictures import draw_features, save_picture
    from glyphwise.exports.feature_tables import describe_dataset, save_feature_table
    from glyphwise.features.recipe import SIDE, Recipe
    from glyphwise.inputs import IMAGE_SUFFIXES

    side = SIDE if side is None else side
    with checking_options():
        Recipe(families, cleanup, side)
        _claim(output, draw, data)
    announce_compiling()
    is_one_image = not output and Path(data).suffix.lower() in IMAGE_SUFFIXES
    dataset = None if is_one_image else load_data([data], kind)
    if dataset is not None and sample_kind(dataset) == "lines":
        raise InputError(
            f"{dataset.name}: holds transcribed lines, and features describe single glyphs; "
            "if each label names one glyph, pass --kind glyphs"
        )
    if draw:
        images, sources = ([data], [data]) if dataset is None else (dataset.images, dataset.sources)
        if sample >= len(images):
            raise UsageFault(f"--sample must be from 0 to {len(images) - 1} for {data}")
        save_picture(draw_features(images[sample], families, cleanup=cleanup, side=side), draw)
        say(f"Drew {sources[sample]} in {draw}")
    if output and dataset is not None:
        table = describe_dataset(dataset, families, cleanup=cleanup, side=side)
        save_feature_table(table, output)
        say(f"Saved {output}, with {len(table.rows):,} rows of {len(table.names):,} features")


def _claim(output: Path | None, draw: Path | None, data: str) -> None:
    from glyphwise.exports.feature_pictures import is_saved_picture
    from glyphwise.exports.feature_tables import table_writer

    if not (output or draw):
        raise UsageFault("name a table to write with -o, or a picture with --draw")
    if output:
        table_writer(output)
        claim_beside_data(output, [data])
    if draw:
        if draw.suffix.lower() != ".png":
            raise UsageFault(f"{draw}: the picture's name must end in .png")
        Outputs([data]).claim(draw)
        # A label table may name images anywhere, so any other image could be a sample.
        if draw.exists() and not is_saved_picture(draw):
            raise UsageFault(
                f"{draw}: exists, and is not a picture of features; choose another name"
            )

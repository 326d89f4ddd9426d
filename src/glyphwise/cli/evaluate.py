"""glyphwise evaluate"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from glyphwise.cli.data import DATA_HELP, KindOption, confusions_line, load_data
from glyphwise.cli.first_run import announce_compiling
from glyphwise.cli.terminal import note, say


def evaluate(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A bundled name or a model file.")],
    data: Annotated[str, typer.Argument(metavar="DATA", help=DATA_HELP)],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    reject: Annotated[
        float, typer.Option(min=0, max=1, metavar="P", help="Reject glyphs less sure than this.")
    ] = 0.0,
    kind: KindOption = None,
) -> None:
    """Measure a model on labelled glyphs, lines or pages."""
    from glyphwise.evaluation import evaluating
    from glyphwise.recognition.loading import as_model

    found, dataset = as_model(model), load_data([data], kind)
    announce_compiling()
    result = evaluating.evaluate(found, dataset, reject=reject)
    part = "" if dataset.splits is None else "the test part of "
    note(f"Scored {result.n:,} {result.kind} from {part}{dataset.name}")
    if result.left_out:
        note(f"Left out {result.left_out:,} that the model was trained on")
    if result.seen:
        note(f"The model was trained on {result.seen:,} of these same images")
    if result.unknown_labels:
        note(f"The model has no class for: {' '.join(result.unknown_labels)}")
    if as_json:
        confusions = [confusion._asdict() for confusion in result.confusions]
        print(json.dumps({**asdict(result), "confusions": confusions}, ensure_ascii=False))
        return
    low, high = result.interval
    say(f"Accuracy: {result.accuracy:.2%} ({low:.2%} to {high:.2%})")
    if result.kind == "lines":
        say(f"Character error rate: {result.cer:.2%}; without spaces {result.cer_no_spaces:.2%}")
    if result.calibration_error is not None:
        say(f"Calibration error: {result.calibration_error:.4f}")
    if 0 < result.rejected < 1:
        reliability = result.accuracy / (1 - result.rejected)
        say(f"Rejected: {result.rejected:.2%}; of the rest, {reliability:.2%} are right")
    if result.confusions:
        say(confusions_line(result.confusions))

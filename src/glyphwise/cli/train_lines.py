"""The part of glyphwise train that learns from transcribed lines."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glyphwise.cli.data import Kind, load_data
from glyphwise.cli.first_run import announce_compiling
from glyphwise.cli.terminal import note, say
from glyphwise.datasets import Dataset
from glyphwise.errors import InputError
from glyphwise.modelfile import save_part
from glyphwise.recognition.lines.model import LineModel
from glyphwise.recognition.lines.suspects import Suspect
from glyphwise.recognition.lines.training import MOST_TEXT, Settings, Status, train_line_model

_REPORTS = 10
_ADVICE = "Learning. Ctrl-C stops, and saves the best weights so far."


def line_settings(
    minutes: float | None, text: Path | None, fonts: Sequence[Path], seed: int | None
) -> Settings:
    return Settings(minutes, text=_read(text) if text else "", fonts=fonts, seed=seed or 0)


def train_lines(
    samples: Dataset,
    settings: Settings,
    glyphs: str | None,
    base: LineModel | None,
    name: str,
    output: Path,
) -> tuple[Suspect, ...]:
    """Train, save and report, and give the lines whose transcripts look wrong."""
    if glyphs:
        settings = replace(settings, glyphs=load_data([glyphs], Kind.glyphs).training_part())
    announce_compiling()
    reported = -1

    def show(status: Status) -> None:
        nonlocal reported
        if (part := int(status.share_done * _REPORTS)) > reported:
            reported = part
            clock = "{}:{:02}".format(*divmod(int(status.seconds), 60))
            errors = "" if status.cer is None else f", held-out CER {status.cer:.1%}"
            note(f"{part / _REPORTS:4.0%} at {clock}{errors}" if part else _ADVICE)

    model, report = train_line_model(
        samples.images,
        samples.labels,
        settings,
        base=base,
        groups=samples.groups,
        name=name,
        watch=show,
        on_skip=lambda position, why: note(f"skipped {samples.sources[position]}: {why}"),
    )
    save_part(model, output)
    if report.stopped:
        say("Stopped early, with the best weights so far")
    say(f"Estimate: {report.estimate or 'unknown, as no line could be held out'}")
    size, minutes = len(model.labels), model.card.minutes
    say(f"Saved {output}, with {size:,} characters, after {minutes:.1f} minutes")
    return report.suspects


def _read(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(MOST_TEXT + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from error

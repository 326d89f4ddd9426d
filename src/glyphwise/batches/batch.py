"""Read many files into one output or a folder of them."""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from glyphwise import progress
from glyphwise.batches.folder import OutputFolder, make_folder
from glyphwise.batches.jobs import Outcome, Reader, as_fault
from glyphwise.batches.sources import Source, find_sources, passed_over
from glyphwise.batches.streaming import Plan, journal_path, plan_files, stream_outcomes
from glyphwise.document import Page
from glyphwise.errors import InputError
from glyphwise.exports import Reading, find_format
from glyphwise.exports.targets import Targets, spare_originals
from glyphwise.inputs.finding import is_image_name
from glyphwise.inputs.page_files import file_pages
from glyphwise.recognition.loading import ModelSource, as_model
from glyphwise.recognition.read_options import ReadOptions
from glyphwise.saving import replacing

PathName = str | os.PathLike[str]


@dataclass
class Summary:
    """How many pages a run gave, how many of those had been read before, and what failed."""

    pages: int = 0
    reused: int = 0
    faults: list[InputError] = field(default_factory=list)


class Batch:
    """Files to read, and where the results go. Making one checks its arguments; `run` reads.

    Parameters
    ----------
    sources : path or iterable of paths
        Images, PDFs and folders of them.
    output : path or binary stream
        A folder, if it is one or ends in a slash, gets a file for each input.
    format : str, optional
        As for `glyphwise.exports.export`.
    model : str, path, GlyphModel or fitted GlyphRecognizer
    options : ReadOptions, optional
    overlay : path, optional
        A PNG of what was read. Later pages get -2, -3 and so on.
    cluster : str, optional
        The address of a Dask scheduler.
    spare : iterable of paths
        More files that must not be overwritten.
    on_page : callable, optional
        Is given each file's path and each of its pages, in order, also those read before.
    on_note : callable, optional
        Is given each fault, as an InputError, and each remark, as a line of text.

    Raises
    ------
    InputError
        If the model cannot meet the options, or the output is an input or cannot hold the pages.
    """

    def __init__(
        self,
        sources: PathName | Iterable[PathName],
        output: PathName | BinaryIO,
        format: str | None = None,
        *,
        model: ModelSource = "digits",
        options: ReadOptions | None = None,
        overlay: PathName | None = None,
        cluster: str | None = None,
        spare: Iterable[PathName | None] = (),
        on_page: Callable[[Path, Page], None] = lambda path, page: None,
        on_note: Callable[[InputError | str], None] = lambda note: None,
    ) -> None:
        self._reader = Reader(as_model(model), options or ReadOptions())
        self._reader.options.check(self._reader.model.labels)
        if cluster is not None and ":" not in cluster:
            raise InputError(f"a scheduler's address looks like tcp://HOST:8786, not {cluster!r}")
        self._cluster, self._on_page, self._on_note = cluster, on_page, on_note
        self._output = Path(output) if isinstance(output, str | os.PathLike) else output
        name = os.fspath(output) if isinstance(output, str | os.PathLike) else ""
        self._to_folder = name.endswith(("/", os.sep)) or os.path.isdir(name)  # noqa: PTH112
        self._form = find_format(format, "" if self._to_folder else name)
        self._overlay = None if overlay is None else Path(overlay)
        self._sources, self._passed = find_sources(
            [sources] if isinstance(sources, str | os.PathLike) else sources,
            Path(name) if self._to_folder else None,
        )
        model_file = model if isinstance(model, str | os.PathLike) else None
        self._spared = [*(source.path for source in self._sources), model_file, *spare]
        self._claim_outputs()
        if not self._to_folder:
            self._check_capacity()

    def run(self) -> Summary:
        """Read and write it all. A file that fails is skipped, and is among the faults."""
        self._summary, self._is_broken = Summary(), False
        self._claim_outputs()
        if self._passed:
            self._on_note(passed_over(self._passed))
        if not isinstance(self._output, Path):
            self._to_stream(self._output)
        elif self._to_folder:
            self._to_files(self._output)
        else:
            self._to_file(self._output)
        return self._summary

    def _claim_outputs(self) -> None:
        self._targets = Targets(self._spared)
        if isinstance(self._output, Path) and self._to_folder:
            make_folder(self._output)
        elif isinstance(self._output, Path):
            spare_originals(self._targets.claim(self._output))
        if self._overlay:
            spare_originals(self._targets.claim(self._overlay))
            if is_image_name(name := self._overlay.name) and not name.lower().endswith(".png"):
                raise InputError(f"{self._overlay}: an overlay is a PNG; name a .png file")

    def _check_capacity(self) -> None:
        holds = self._form.holds
        if holds != "batch" and (len(self._sources) > 1 or (holds == "page" and self._is_long())):
            raise InputError(
                f"a file of this format holds one {holds}; write to a folder, such as out/"
            )

    def _is_long(self) -> bool:
        try:
            paths = [source.path for source in self._sources]
            return len(paths) != 1 or (paths[0].is_file() and len(file_pages(paths[0])) > 1)
        except Exception:  # It is named when its turn comes.
            return False

    def _to_stream(self, stream: BinaryIO) -> None:
        with closing(self._readings(self._sources, None)) as files:
            if readings := _unless_empty(reading for _, reading in files if reading):
                self._form.write(readings, stream)

    def _to_file(self, path: Path) -> None:
        """The file appears whole at the end. Until then its pages wait in journals beside it."""
        is_device = path.exists() and not path.is_file()
        kept = path.with_name(f".{path.name[:60]}.glyphwise")
        places = None
        if self._is_long() and not is_device:
            make_folder(kept, 0o700)
            seen: Counter[Path] = Counter()

            def places(source: Source) -> Path:
                seen[source.path] += 1
                return journal_path(kept, f"{source.path} {seen[source.path]}")

        with closing(self._readings(self._sources, places)) as files:
            if readings := _unless_empty(reading for _, reading in files if reading):
                with replacing(path) as stream:
                    self._form.write(readings, stream)
        shutil.rmtree(kept, ignore_errors=True)

    def _to_files(self, path: Path) -> None:
        folder = OutputFolder(path, self._form, self._targets, self._on_note)
        sources = list({source.name: source for source in self._sources}.values())
        with closing(self._readings(sources, folder.journal_of)) as files:
            for plan, reading in files:
                try:
                    folder.store(plan, reading)
                except Exception as error:
                    if self._is_broken:
                        raise
                    self._fail(as_fault(plan.source.path, error))

    def _readings(
        self, sources: list[Source], places: Callable[[Source], Path] | None
    ) -> Generator[tuple[Plan, Reading | None]]:
        plans = plan_files(sources, self._reader, places)
        with (
            progress.task("Files", len(sources)) as advance,
            closing(stream_outcomes(plans, self._reader, self._cluster)) as files,
        ):
            for plan, outcomes in files:
                with closing(self._pages(plan, outcomes)) as good:
                    pages = _unless_empty(good)
                    yield plan, Reading(str(plan.source.path), pages, plan.pages) if pages else None
                advance(1)

    def _pages(self, plan: Plan, outcomes: Iterator[Outcome]) -> Generator[Page]:
        try:
            with progress.task("Pages", len(plan.pages) or 1) as advance:
                for outcome in outcomes:
                    if isinstance(outcome, InputError):
                        self._fail(outcome)
                    else:
                        self._tell(plan, outcome)
                        yield outcome
                    advance(1)
        except Exception:  # Not this file's fault, such as a lost cluster or a full disk.
            self._is_broken = True
            raise

    def _tell(self, plan: Plan, page: Page) -> None:
        self._summary.pages += 1
        self._summary.reused += plan.has_done(page.number)
        self._on_page(plan.source.path, page)
        if self._overlay:
            self._draw(plan, page, self._overlay)

    def _draw(self, plan: Plan, page: Page, path: Path) -> None:
        from glyphwise.exports.overlay import save_overlay

        try:
            if self._summary.pages > 1:
                path = path.with_stem(f"{path.stem}-{self._summary.pages}")
                spare_originals(self._targets.claim(path))
            save_overlay(page, plan.pages[page.number - 1].grey(), path)
        except Exception as error:
            self._fail(as_fault(plan.source.path, error))

    def _fail(self, fault: InputError) -> None:
        self._summary.faults.append(fault)
        self._on_note(fault)


def _unless_empty[Item](items: Iterator[Item]) -> Iterator[Item] | None:
    first = next(items, None)
    return None if first is None else chain([first], items)

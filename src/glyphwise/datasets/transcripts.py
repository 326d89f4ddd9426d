"""Images with their text beside them, in NAME.gt.txt."""

from pathlib import Path

from glyphwise.datasets.dataset import Dataset
from glyphwise.datasets.image_files import Entry, load_files
from glyphwise.datasets.source import Source
from glyphwise.datasets.splits import splits_of_folders

_SUFFIX = ".gt.txt"


def load(source: Source) -> Dataset | None:
    transcripts = {str(file)[: -len(_SUFFIX)]: file for file in source.ending(_SUFFIX)}
    if not (source.is_folder and transcripts):
        return None
    images = [Path(image) for image in source.images]
    entries, skipped, used = [], [], set()
    for image, split in zip(images, splits_of_folders(map(source.relative, images)), strict=True):
        stem = next((stem for stem in _stems(image) if stem in transcripts), None)
        if stem is None:
            skipped.append(f"{image}: has no {image.stem}{_SUFFIX} beside it")
        elif stem in used:
            skipped.append(f"{image}: {transcripts[stem].name} belongs to another image")
        else:
            used.add(stem)
            try:
                entries.append(Entry(str(image), _read(transcripts[stem]), split=split))
            except UnicodeError:
                skipped.append(f"{transcripts[stem]}: is not UTF-8 text; save it as UTF-8")
            except OSError as error:
                skipped.append(f"{transcripts[stem]}: {error.strerror}")
    skipped += [f"{file}: has no image" for stem, file in transcripts.items() if stem not in used]
    return load_files(source.name, entries, skipped)


def _stems(image: Path) -> list[str]:
    stem = image.with_suffix("")
    # OCRopus and Kraken call the cleaned copies NAME.bin.png and NAME.nrm.png.
    return [str(image), str(stem.with_suffix("") if stem.suffix in (".bin", ".nrm") else stem)]


def _read(file: Path) -> str:
    text = file.read_text(encoding="utf-8-sig")
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))

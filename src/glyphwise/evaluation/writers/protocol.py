"""Choose the writing to enrol and the writing to ask about, from other documents if possible."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from glyphwise.errors import InputError
from glyphwise.evaluation.writers.corpus import Corpus, Item
from glyphwise.inputs import as_grey
from glyphwise.writers.samples import is_lone_glyph

# The Lampung paper's number of writers, and about its number of glyphs for each.
WRITERS, ENROLLED = 82, 80
_MOST_QUERIES, _PROBES = 40, 5
# A line is longer than this for its height.
_PAGE_ASPECT = 4
_SHARED = "so the figures may be too high: the same pen and sitting can be on both sides"


class Plan(NamedTuple):
    """`apart` says whether documents are known to be kept apart, and `account` how."""

    enrolled: list[Item]
    queries: list[Item]
    apart: bool
    account: str


def plan_trial(
    corpus: Corpus, writers: int = WRITERS, enrolled: int = ENROLLED, seed: int = 0
) -> Plan:
    """Draw at most so many writers, and enrol at most so many images of each."""
    random = np.random.default_rng(seed)
    hands = _draw_writers(corpus, writers, enrolled, random)
    if all(len(own) == 1 for own in hands):
        hands = [_halves(own[0]) for own in hands]
        divide, apart = _by(lambda item: item.source), False
        account = f"Each writer has one image, which was cut in two, {_SHARED}"
    else:
        divide, apart, account = _choose_division(hands)
    plan = Plan([], [], apart, account)
    for own in hands:
        known, asked = divide([own[at] for at in random.permutation(len(own))], enrolled)
        plan.enrolled.extend(known[:enrolled])
        plan.queries.extend(asked[:_MOST_QUERIES])
    return plan


Division = Callable[[list[Item], int], tuple[list[Item], list[Item]]]


def _draw_writers(
    corpus: Corpus, writers: int, enrolled: int, random: np.random.Generator
) -> list[list[Item]]:
    """Prefer writers who can fill the enrolment and leave a fifth over."""
    hands: dict[str, list[Item]] = {}
    for item in corpus.items:
        hands.setdefault(item.writer, []).append(item)
    if min(len(hands), writers) < 2:
        raise InputError(f"{corpus.name}: a trial needs two or more writers")
    full = sorted(name for name, own in hands.items() if 4 * len(own) >= 5 * enrolled)
    others = sorted(set(hands) - set(full))
    drawn = [names[at] for names in (full, others) for at in random.permutation(len(names))]
    return [hands[name] for name in drawn[:writers]]


def _choose_division(hands: Sequence[list[Item]]) -> tuple[Division, bool, str]:
    def most_have(test: Callable[[list[Item]], bool]) -> bool:
        return 2 * sum(map(test, hands)) > len(hands)

    probes = [own[0] for own in hands[:_PROBES]]
    are_pages = 2 * sum(map(_is_page, probes)) > len(probes)
    if most_have(lambda own: "train" in (splits := {i.split for i in own}) and len(splits) > 1):
        account = "The data's training part was enrolled and the rest asked about"
        if not are_pages:
            account += f"; it does not say which document each image is from, {_SHARED}"
        return _by_split, are_pages, account
    if most_have(_has_documents_in_folders):
        return _by(lambda item: item.folder), True, "Each folder was kept whole, as one document"
    account = "Each file was kept whole, as one document"
    if not are_pages:
        account = f"Documents could not be kept apart, since the data names none, {_SHARED}"
    return _by(lambda item: item.source), are_pages, account


def _has_documents_in_folders(own: list[Item]) -> bool:
    """Folders that each hold one class say nothing about where a glyph was written."""
    folders, classes = {item.folder for item in own}, {(item.folder, item.label) for item in own}
    are_classes = len(classes) == len(folders) and any(item.label for item in own)
    return 1 < len(folders) < len(own) and not are_classes


def _by_split(own: list[Item], enrolled: int) -> tuple[list[Item], list[Item]]:
    known = [item for item in own if item.split == "train"]
    return (known, [item for item in own if item.split != "train"]) if known else (own, [])


def _by(document: Callable[[Item], str]) -> Division:
    def divide(own: list[Item], enrolled: int) -> tuple[list[Item], list[Item]]:
        documents: dict[str, list[Item]] = {}
        for item in own:
            documents.setdefault(document(item), []).append(item)
        known, *rest = documents.values()
        while len(rest) > 1 and len(known) < min(enrolled, 0.8 * len(own)):
            known += rest.pop()
        return known, [item for items in rest for item in items]

    return divide


def _is_page(item: Item) -> bool:
    try:
        grey = as_grey(item.image)
    except InputError:
        return item.source.lower().endswith((".pdf", ".tif", ".tiff"))  # It has several pages.
    return grey.shape[1] < _PAGE_ASPECT * len(grey) and not is_lone_glyph(grey)


def _halves(item: Item) -> list[Item]:
    grey = as_grey(item.image)
    if is_lone_glyph(grey):
        return [item]
    parts = np.array_split(grey, 2, axis=int(not _is_page(item)))
    return [
        item._replace(image=np.ascontiguousarray(part), source=f"{item.source}, half {at}")
        for at, part in enumerate(parts, 1)
    ]

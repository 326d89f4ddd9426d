"""Line up the words of a page without rules, so that a missing value leaves its cell empty."""

from collections.abc import Sequence

from glyphwise.document import Box

# A word may stand this many of its own heights clear of the word above it, and share its column.
_DRIFT = 0.75


def align_columns(lines: Sequence[Sequence[Box]]) -> list[list[int]]:
    """Give each word's column. The boxes of a line are upright, and run from left to right.

    A column is known by its latest word, so it may lean as it runs down the page.
    """
    latest: list[Box] = []
    order: list[int] = []
    chosen = []
    for words in lines:
        places = _matches(words, [latest[column] for column in order])
        columns = {word: order[place] for word, place in places.items()}
        for word, box in enumerate(words):
            if word in columns:
                latest[columns[word]] = box
                continue
            place = order.index(columns[word - 1]) + 1 if word else 0
            taken = set(columns.values())
            while (
                place < len(order)
                and order[place] not in taken
                and _middle(latest[order[place]]) < _middle(box)
            ):
                place += 1
            columns[word] = len(latest)
            order.insert(place, len(latest))
            latest.append(box)
        chosen.append([columns[word] for word in range(len(words))])
    rank = {column: place for place, column in enumerate(order)}
    return [[rank[column] for column in columns] for columns in chosen]


def _matches(words: Sequence[Box], columns: Sequence[Box]) -> dict[int, int]:
    """Pair words with the columns above them: the nearest first, and no two pairs crossing."""
    near = sorted(
        (abs(_middle(box) - _middle(above)), word, place)
        for word, box in enumerate(words)
        for place, above in enumerate(columns)
        if max(box.x0 - above.x1, above.x0 - box.x1) < _DRIFT * (box.y1 - box.y0)
    )
    places: dict[int, int] = {}
    for _, word, place in near:
        if all((word - other) * (place - taken) > 0 for other, taken in places.items()):
            places[word] = place
    return places


def _middle(box: Box) -> float:
    return (box.x0 + box.x1) / 2

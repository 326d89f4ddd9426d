"""Small random faults in bytes, arrays and JSON trees."""

import re

import numpy as np

NUMBERS = [0, -1, 1, 2, 255, 65_536, 2**31 - 1, 2**31, -(2**31), 2**63, 0.5, 1e-30, 1e30, 1e308]
_WORDS = [*map(str, NUMBERS), "nan", "inf", "", "?", "१", "9" * 5000]
_SNIPPETS = [*"\"'<>&,;{}()[]@%*+?|^$\\\n\r\t\0 =", "../", "\ufeff", "e\u0301", "{999}", "(?R)"]


def pick(rng, items):
    return items[rng.integers(len(items))]


def mutated_bytes(content, rng):
    for _ in range(rng.integers(1, 4)):
        start = rng.integers(len(content) + 1)
        end = start + rng.geometric(0.1)
        numbers = [match.span() for match in re.finditer(rb"\d+", content)]
        match rng.integers(8):
            case 0:
                start, end, piece = start, len(content), b""
            case 1:
                piece = b""
            case 2:
                piece = content[start:end] * pick(rng, [2, 3, 300])
            case 3:
                end, piece = start + 1, rng.bytes(1)
            case 4:
                end, piece = start, pick(rng, _SNIPPETS).encode()
            case 5:  # Binary formats keep their sizes at the front.
                start = 4 * rng.integers(5)
                end, piece = start + 4, (int(pick(rng, NUMBERS)) % 2**32).to_bytes(4, "big")
            case _:
                start, end = pick(rng, numbers or [(start, end)])
                piece = pick(rng, _WORDS).encode()
        content = content[:start] + piece + content[end:]
    return content


def mutated_array(array, rng):
    array = np.array(array, ndmin=1)
    match rng.integers(8):
        case 0:
            return array[: rng.integers(len(array) + 1)]
        case 1:
            return array[..., : rng.integers(array.shape[-1] + 1)]
        case 2:
            return pick(rng, [array[None], array.ravel(), array.T, array[::-1], np.tile(array, 2)])
        case 3:
            return np.zeros(array.shape, pick(rng, [array.dtype, bool, float, np.int64]))
    if array.size:
        with np.errstate(all="ignore"):
            value = np.array(pick(rng, [*NUMBERS, np.nan])).astype(array.dtype)
        array.flat[pick(rng, [rng.integers(array.size), 0, -1, slice(None)])] = value
    return array


def places(value, above=()):
    """List the path to every value in a JSON tree."""
    inside = value.items() if isinstance(value, dict) else ()
    for key, item in enumerate(value) if isinstance(value, list) else inside:
        yield (*above, key)
        yield from places(item, (*above, key))


def mutate_tree(tree, rng):
    """Change one value of a JSON tree in place, mostly to another of its type."""
    *above, key = pick(rng, list(places(tree)))
    for step in above:
        tree = tree[step]
    match value := tree[key]:
        case str():
            tree[key] = mutated_bytes(value.encode(), rng).decode(errors="replace")
        case list():
            tree[key] = pick(rng, [[], value[1:], value * 2, value[::-1]])
        case dict():
            tree[key] = pick(rng, [None, *value.values()])
        case _:
            tree[key] = pick(rng, [*NUMBERS, (value or 0) + 1, (value or 0) - 1])

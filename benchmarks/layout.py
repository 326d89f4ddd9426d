"""How well lines and words are found, and degraded scans binarised, beside doxapy.

Run `python benchmarks/layout.py DATA`, where DATA holds pages/layout, pages/hindi and pages/dibco.
"""

import json
import sys
import time
from pathlib import Path

import doxapy
import numpy as np
from scipy.optimize import linear_sum_assignment

from glyphwise.datasets.layout_xml import read_truth
from glyphwise.imaging.masks import ink_mask
from glyphwise.inputs import as_grey
from glyphwise.recognition.segmenting import segment


def measure(data: Path) -> dict:
    """Give the figures of the three sets. Seconds are those of the processor, after decoding."""
    pages = data / "pages"
    return {
        "layout": _line_boxes(pages / "layout"),
        "hindi": _line_counts(pages / "hindi"),
        "dibco": _binarisation(pages / "dibco"),
    }


def _line_boxes(folder: Path) -> dict:
    """Match found lines one to one with the boxes around the true outlines, at IoU 0.5."""
    counts, seconds = {}, 0.0
    for path in sorted(folder.glob("*.jpg")):
        grey = as_grey(path)
        start = time.process_time()
        (page,) = segment(grey).pages
        seconds += time.process_time() - start
        found = np.array([line.box for line in page.lines]).reshape(-1, 4)
        outlines = [line.outline for line in read_truth(path.with_suffix(".xml")).lines]
        true = np.array([[*outline.min(axis=0), *outline.max(axis=0)] for outline in outlines])
        alike = _overlaps(found, true) >= 0.5
        matched = int(alike[linear_sum_assignment(alike, maximize=True)].sum())
        counts[path.stem] = {"matched": matched, "found": len(found), "true": len(true)}
    matched, found, true = np.sum([list(each.values()) for each in counts.values()], axis=0)
    return {
        "f1": float(2 * matched / (found + true)),
        "by_page": counts,
        "seconds_a_page": seconds / len(counts),
    }


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    low = np.maximum(boxes[:, None, :2], others[:, :2])
    high = np.minimum(boxes[:, None, 2:], others[:, 2:])
    shared = np.maximum(high - low, 0).prod(axis=2)
    areas, other_areas = ((each[:, 2:] - each[:, :2]).prod(axis=1) for each in (boxes, others))
    return shared / (areas[:, None] + other_areas - shared)


def _line_counts(folder: Path) -> dict:
    right, word_errors = [], []
    for path in sorted(folder.glob("*.jpg")):
        text = path.with_suffix(".gt.txt").read_text("utf-8").strip()
        (page,) = segment(path).pages
        right.append(len(page.lines) == len(text.splitlines()))
        word_errors.append(abs(sum(len(line.words) for line in page.lines) / len(text.split()) - 1))
    return {
        "pages": len(right),
        "right_line_count": sum(right),
        "word_count_error": float(np.mean(word_errors)),
    }


def _binarisation(folder: Path) -> dict:
    """Give mean F-measures in points. Each of doxapy's methods has its default settings."""
    pages = [
        (as_grey(path.with_name(path.name.replace(".gt", ""))), as_grey(path) < 128)
        for path in sorted(folder.glob("*.gt.png"))
    ]

    def score(binarise):
        masks = [(binarise(grey), truth) for grey, truth in pages]
        return float(np.mean([200 * np.sum(a & b) / (a.sum() + b.sum()) for a, b in masks]))

    peers = {
        name: score(lambda grey, method=method: _doxapy_mask(grey, method))
        for name, method in doxapy.Binarization.Algorithms.__members__.items()
    }
    ours = score(ink_mask)
    return {"f_measure": ours, "over_best_doxapy": ours - max(peers.values()), "doxapy": peers}


def _doxapy_mask(grey: np.ndarray, method) -> np.ndarray:
    binariser, result = doxapy.Binarization(method), np.empty_like(grey)
    binariser.initialize(page := grey.copy())
    binariser.to_binary(result, {})
    return result.reshape(page.shape) < 128


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1])), indent=2))

"""Train the judge on the candidates that the reader itself finds in composed lines."""

from itertools import pairwise
from string import ascii_letters, digits

import cv2
import numpy as np

from bundled import marks
from bundled.lines import SCRIBBLE, SPECK
from glyphwise.classifiers.predictors import Activation, Chain
from glyphwise.classifiers.predictors.linear import affine
from glyphwise.features.describer import DirectionDescriber
from glyphwise.imaging.page import Ink
from glyphwise.imaging.pieces import Pieces
from glyphwise.imaging.tiles import ink_tiles
from glyphwise.layout import placement
from glyphwise.layout.candidates import find_candidates, measure_hand, parting_odds
from glyphwise.layout.cell_lines import find_cell_lines
from glyphwise.layout.lines import InkLine
from glyphwise.layout.marks import find_dust, find_marks
from glyphwise.layout.parts import find_parts

LABELS = tuple(digits + ascii_letters + marks.LABELS)
MISCUT = "miscut"
CLASSES = (*LABELS, SCRIBBLE, SPECK, MISCUT)

# Shares of ink in common, as intersection over union. Runs in between teach nothing.
_WHOLE, _BEST_AVAILABLE, _MISCUT = 0.88, 0.7, 0.76
_MISCUTS_A_GLYPH, _MOST_VERSIONS = 2.2, 2
_HIDDEN, _BATCH, _EPOCHS = (448, 256), 512, 6


def examples(scribe, count):
    """Give the rows, as float16, and the classes of runs from `count` lines."""
    rng, describe, rows, targets = scribe.rng, DirectionDescriber(), [], []
    for _ in range(count):
        ink, owners, labels, height = scribe.write(lettered=rng.random() < 0.36)
        pieces = photographed(ink, rng)
        if not len(pieces):
            continue
        parts = find_parts(pieces, _line(pieces, height, rng), 0.0)
        hand = measure_hand([parts])
        odds = parting_odds(parts, find_marks(parts, find_dust(parts)), hand)
        spans = np.array([each[:2] for each in find_candidates(parts, odds, hand)])
        chosen, classes = _choose(parts, spans, owners, labels, rng)
        if len(chosen):
            line = Ink(parts.pieces, 1, ink.shape)
            tiles = ink_tiles([line.crop(range(*span)) for span in chosen.tolist()], is_ink=True)
            placed = placement.describe_placement(parts, chosen, hand)
            rows.append(np.hstack([describe(tiles), placed]).astype(np.float16))
            targets += classes
    return np.concatenate(rows), np.array(targets)


def photographed(ink, rng):
    pressure = rng.uniform(rng.uniform(0.55, 1), 1, (8, 2 + ink.shape[1] // 20))
    seen = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.3, 0.9)).astype(np.float32)
    seen *= cv2.resize(pressure.astype(np.float32), ink.shape[::-1])
    return Pieces.of(seen > rng.uniform(0.25, 0.45) * seen.max(), seen.astype(np.uint8))


def _line(pieces, height, rng):
    """Lay the line out. Its height is known only roughly, unless it holds nothing but a mark."""
    ((line, *others),) = find_cell_lines(pieces, [range(len(pieces))], 0.0)
    size = line.heights[0] if not others and line.heights[0] > 0.4 * height else height
    if len(pieces) == 1 and line.heights[0] < 0.75 * height and rng.random() < 0.5:
        size = height
    order = np.argsort(pieces.boxes[:, ::2].sum(axis=1))
    same = np.ones(len(order))
    size *= np.exp(rng.normal(0, 0.05))
    return InkLine(order, pieces.boxes[order], line.middles[0] * same, size * same)


def _choose(parts, spans, owners, labels, rng):
    """Pick runs that are one glyph, and more that are not, favouring uncut and bulky ones."""
    pieces = parts.pieces
    held = np.zeros((len(parts) + 1, len(labels) + 1))
    np.add.at(held, (pieces.owners + 1, owners[pieces.ys, pieces.xs]), 1)
    held = held.cumsum(axis=0)[:, 1:]
    common, sizes = held[spans[:, 1]] - held[spans[:, 0]], np.maximum(held[-1], 1)
    fits = common / np.maximum(common.sum(axis=1, keepdims=True) + sizes - common, 1)
    glyph, fit = fits.argmax(axis=1), fits.max(axis=1)
    best = fits.max(axis=0)[glyph]
    meant = np.array(labels) != SPECK
    # However little ink it is, a run may neither swallow a mark nor drop the dot of an i.
    faulty = ((common / sizes > 0.6) & meant).sum(axis=1) > 1
    faulty |= np.isin(labels, list("ij:"))[glyph] & (fit < best - 0.04)
    whole = ~faulty & (fit >= np.clip(best - 0.03, _BEST_AVAILABLE, _WHOLE))
    miscut = np.flatnonzero(faulty | (fit < np.minimum(_MISCUT, best - 0.08)) | (fit < 0.55))

    chosen = []
    for each in np.unique(glyph[whole]):
        versions = np.flatnonzero(whole & (glyph == each))
        first = versions[fit[versions].argmax()]
        chosen += [first, *rng.permutation(versions[versions != first])[: _MOST_VERSIONS - 1]]
    classes = [CLASSES.index(labels[glyph[each]]) for each in chosen]
    cuts = np.concatenate([[False], parts.severed > 0, [False]])
    bulk = common[miscut].sum(axis=1) / sizes.max()
    weights = (0.15 + np.minimum(2 * bulk, 1)) * 2.5 ** (~cuts[spans[miscut]]).sum(axis=1)
    count = round(_MISCUTS_A_GLYPH * len(labels) * (1.5 if len(spans) > 25 * len(labels) else 1))
    miscut = miscut[np.argsort(rng.exponential(size=len(miscut)) / weights)[:count]]
    return spans[[*chosen, *miscut]], classes + [CLASSES.index(MISCUT)] * len(miscut)


def train(rows, targets, epochs=_EPOCHS):
    """Fit a small network, and give it as a predictor of one score for each of CLASSES."""
    import torch
    from torch import nn

    torch.manual_seed(0)
    some = rows[:: max(1, len(rows) // 30_000)].astype(np.float32)
    mean, spread = some.mean(axis=0), some.std(axis=0)
    # The shape's many values keep their proportions, and must not drown the placement's few.
    spread[: -placement.LENGTH] = 2 * spread[: -placement.LENGTH].mean()
    widths = rows.shape[1], *_HIDDEN, len(CLASSES)
    layers = [nn.Linear(a, b) for a, b in pairwise(widths)]
    network = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), nn.Dropout(0.1), layers[2])
    steps = len(rows) // _BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, epochs * steps, pct_start=0.1)
    rows, targets, shift, gain = map(torch.from_numpy, (rows, targets, mean, 1 / spread))
    for epoch in range(epochs):
        total = 0.0
        for batch in torch.randperm(len(rows))[: steps * _BATCH].view(steps, -1):
            with torch.autocast("cpu", torch.bfloat16):
                scores = network(rows[batch].float().sub_(shift).mul_(gain))
            loss = nn.functional.cross_entropy(scores.float(), targets[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"judge: epoch {epoch + 1} of {epochs}, loss {total / steps:.4f}", flush=True)

    steps = []
    for layer in layers:
        weights, bias = layer.weight.detach().numpy().T, layer.bias.detach().numpy()
        if layer is layers[0]:
            weights = (weights / spread[:, None]).astype(np.float16)
            bias = bias - mean @ weights.astype(np.float32)
        # Half precision takes half the room on disk.
        steps += [affine(weights.astype(np.float16), bias), Activation("relu", len(bias))]
    return Chain(tuple(steps[:-1]))

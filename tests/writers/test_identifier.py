import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from hands import HANDS, glyphs, page
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import glyphwise as gw
from glyphwise.writers import shape_training
from glyphwise.writers.background import BUNDLED
from glyphwise.writers.glyphs import find_place
from glyphwise.writers.samples import Sample, take_samples

FROZEN = Path(__file__).parent / "frozen"
KNOWN = ["anna", "bela", "chen"]
BLANK = np.full((300, 400), 255, np.uint8)


@pytest.fixture(scope="module")
def pages():
    return gw.WriterIdentifier().fit([page(name, at) for at, name in enumerate(KNOWN)], KNOWN)


@pytest.fixture(scope="module")
def split(digits):
    images, names = glyphs(digits[0], 6, 60)
    return images[::2], names[::2], images[1::2], names[1::2]


@pytest.fixture(scope="module")
def shapes(split):
    return gw.WriterIdentifier().fit(*split[:2])


@pytest.mark.parametrize("name", KNOWN)
@pytest.mark.parametrize("lines", [1, 6])
def test_it_names_the_writer_of_other_words(pages, name, lines):
    answer = pages.identify(page(name, 10, lines))

    assert (answer.verdict, answer.writer, answer[0].writer) == ("named", name, name)
    assert answer.unknown + sum(each.probability for each in answer) == pytest.approx(1)
    assert answer[0].score > answer[1].score >= answer[2].score


@pytest.mark.parametrize("scale", [0.75, 1.4])
def test_paper_ink_and_resolution_do_not_decide(scale):
    def on_ruled_paper(image):
        faded = 90 + 0.45 * cv2.resize(image, None, fx=scale, fy=scale)
        faded[30::50] *= 0.7
        return faded.astype(np.uint8)

    known = [on_ruled_paper(page("anna", 0)), page("bela", 1), page("chen", 2)]
    model = gw.WriterIdentifier().fit(known, KNOWN)

    assert model.identify(on_ruled_paper(page("bela", 5))).writer == "bela"
    assert model.identify(page("anna", 6)).writer == "anna"


def test_a_stranger_is_unknown(pages):
    answer = pages.identify(page("dara", 7))

    assert (answer.verdict, answer.writer) == ("unknown writer", None)


def test_a_blank_page_is_too_little(pages):
    answer = pages.identify(BLANK)

    assert (answer.verdict, len(answer)) == ("too little writing", 0)
    assert pages.predict([BLANK, page("bela", 3)]).tolist() == ["", "bela"]


def test_a_writer_is_added_without_the_old_images(pages, tmp_path):
    pages.save(tmp_path / "three.gw")
    at_once = gw.WriterIdentifier().fit([page(n, at) for at, n in enumerate(HANDS)], list(HANDS))

    grown = gw.WriterIdentifier.load(tmp_path / "three.gw").partial_fit([page("dara", 3)], ["dara"])

    assert grown.writers_ == tuple(HANDS)
    assert grown.identify(page("dara", 8)).writer == "dara"
    query = page("anna", 9, 1)
    np.testing.assert_allclose(grown.identify(query).scores, at_once.identify(query).scores, 1e-4)


def test_verify_tells_one_hand_from_two_in_either_order():
    first, second, other = page("anna", 0), page("anna", 1), page("chen", 2)
    verify = gw.WriterIdentifier.verify

    assert verify(first, second).verdict == "same writer"
    assert verify(first, other).verdict == "different writers"
    assert verify(first, other).score == pytest.approx(verify(other, first).score, abs=1e-3)
    assert verify(first, BLANK).verdict == "too little writing"


def test_more_glyphs_make_it_surer(shapes, split):
    *_, images, names = split
    together = [shapes.identify(images[start : start + 10]) for start in range(0, 180, 10)]

    assert 0.6 < shapes.score(images, names) < 1
    assert [answer[0].writer for answer in together] == names[::10]
    alone = [shapes.identify(image)[0].probability for image in images[::10]]
    assert np.mean([answer[0].probability for answer in together]) > np.mean(alone) + 0.1


def test_copies_of_a_glyph_make_it_no_surer(shapes, split):
    glyph, others = split[2][0], split[2][1:30]

    assert shapes.identify([glyph] * 10).to_dict(6) == shapes.identify(glyph).to_dict(6)
    assert shapes.verify([glyph] * 30, others) == shapes.verify(glyph, others)


def test_writers_that_are_numbered_are_scored_as_named_ones_are(shapes, split):
    known, names, asked, truths = split
    numbered = gw.WriterIdentifier().fit(known, [int(name[1:]) for name in names])

    score = numbered.score(asked, [int(name[1:]) for name in truths])

    assert score == pytest.approx(shapes.score(asked, truths), abs=0.03)


def test_a_finer_scan_of_a_glyph_is_still_one_glyph(shapes, split):
    images, names = split[2][::6], split[3][::6]
    large = [255 - cv2.resize(image, None, fx=6, fy=6) for image in images]

    assert shapes.score(large, names) == pytest.approx(shapes.score(images, names), abs=0.15)


def test_a_ridge_on_some_centres_is_nearly_as_good(shapes, split, monkeypatch):
    monkeypatch.setattr(shape_training, "EXACT_UP_TO", 100)
    monkeypatch.setattr(shape_training, "CENTRES", 120)

    smaller = clone(shapes).fit(*split[:2])

    assert len(smaller.model_.shapes.centres) == 120
    assert smaller.score(*split[2:]) == pytest.approx(shapes.score(*split[2:]), abs=0.06)


def test_a_glyph_s_place_counts_only_in_the_enrolled_box(digits):
    left, right = ((0, 8), (0, 8)), ((8, 0), (8, 0))
    boxes = [np.pad(digit, (left, right)[at % 2]) for at, digit in enumerate(digits[0][:120])]
    names = ["left", "right"] * 30
    model = gw.WriterIdentifier().fit(boxes[:60], names)

    assert model.score(boxes[60:], names) > 0.9
    one, other = (model.identify(np.pad(digits[0][0], way)) for way in ((0, 20), (20, 0)))
    np.testing.assert_allclose(one.scores, other.scores, atol=1e-3)


def test_a_place_is_in_shares_of_the_image():
    image = np.full((40, 80), 200, np.uint8)
    image[9:12, 59:62] = 20

    assert find_place(image)[:4] == pytest.approx([40, 80, 0.75, 0.25])


def test_a_page_model_answers_for_cut_out_letters(pages):
    letters = take_samples([page("chen", 4)], pages.model_.strokes.background.codebook)[0].glyphs

    assert pages.model_.identify([Sample(letters[:8])])[0].writer == "chen"


def test_the_paper_s_method_agrees_with_scikit_learn(split):
    def rows(images):
        return Sample.join(take_samples(images, None)).glyphs.frames.reshape(len(images), -1) / 255

    reference = make_pipeline(PCA(50, svd_solver="full"), KNeighborsClassifier(1))
    expected = reference.fit(rows(split[0]), split[1]).predict(rows(split[2]))

    found = gw.WriterIdentifier("pca").fit(*split[:2]).predict(split[2])

    assert (found == expected).mean() > 0.95


@pytest.mark.parametrize(
    ("options", "images", "names", "message"),
    [
        ({}, [BLANK], ["anna"], "no writing was found in the images of anna"),
        ({}, [BLANK], [" "], "has no writer's name"),
        ({}, [BLANK], ["anna", "bela"], "a name for each image"),
        ({}, [BLANK], "anna", "expected a list"),
        ({}, [BLANK], range(5001), "up to 5,000 writers"),
        ({"method": "sift"}, [BLANK], ["anna"], "must be one of"),
        ({"unit": 2}, [BLANK], ["anna"], "a unit is 1 glyph"),
    ],
)
def test_faults_are_named(options, images, names, message):
    with pytest.raises(gw.InputError, match=message):
        gw.WriterIdentifier(**options).fit(images, names)


def test_a_model_whose_parts_disagree_is_refused(pages):
    with pytest.raises(gw.ModelFileError, match="out of range"):
        replace(pages.model_, names=("anna", "bela"))


def test_the_background_is_small():
    assert BUNDLED.stat().st_size < 800_000


def test_a_frozen_model_gives_the_scores_that_it_gave(digits):
    expected = json.loads((FROZEN / "1-writers.json").read_text())
    model = gw.WriterIdentifier.load(FROZEN / "1-writers.gw")

    for query, scores in zip((page("anna", 9), digits[0][0]), expected, strict=True):
        np.testing.assert_allclose(model.identify(query).scores, scores, rtol=0.1, atol=0.1)

from dataclasses import replace

import numpy as np
import pytest

import glyphwise as gw
from glyphwise.classifiers.predictors import Chain
from glyphwise.classifiers.ridge import shortcut


@pytest.fixture(autouse=True)
def few_rows_suffice(monkeypatch):
    monkeypatch.setattr(shortcut, "_FEWEST_ROWS", 3000)
    monkeypatch.setattr(shortcut, "_FEWEST_A_CLASS", 200)


def test_it_settles_most_digits_and_changes_hardly_an_answer(digits, tmp_path, monkeypatch):
    gw.GlyphRecognizer().fit(digits[0][:3000], digits[1][:3000]).save(tmp_path / "m.gw")
    quick, unseen = gw.load(tmp_path / "m.gw").model_, digits[0][3000:]
    full = replace(quick, shortcut=None)
    full_answers, full_sure = full.best(unseen)
    score, scored = Chain.__call__, []

    def counting(scorer, rows):
        scored.append(len(rows))
        return score(scorer, rows)

    monkeypatch.setattr(Chain, "__call__", counting)
    answers, sure = quick.best(unseen)

    assert 0 < sum(scored) < len(unseen) / 4
    assert np.sum(answers != full_answers) <= 2
    assert sure.mean() == pytest.approx(full_sure.mean(), abs=0.005)
    np.testing.assert_array_equal(answers, quick.probabilities(unseen).argmax(axis=1))
    np.testing.assert_array_equal(quick.log_evidence(unseen[:99]), full.log_evidence(unseen[:99]))


def test_there_is_none_beside_a_rare_class(digits):
    labels = digits[1][:3000].copy()
    labels[:5] = "x"

    assert gw.GlyphRecognizer().fit(digits[0][:3000], labels).model_.shortcut is None


def test_there_is_none_where_no_plane_parts_the_classes():
    class Rings:
        n_outputs = 2

        def __call__(self, rows):
            return np.eye(2)[(np.hypot(*rows.T) > 1.2).astype(int)]

    random = np.random.default_rng(0)
    rows = random.normal(size=(4000, 2)).astype(np.float32)

    assert shortcut.fit_shortcut(rows, Rings()(rows).argmax(axis=1), Rings(), random) is None

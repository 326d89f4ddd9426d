import numpy as np
import pytest
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import glyphwise as gw
from glyphwise.classifiers.svm import shared_grams
from glyphwise.evaluation.comparison import cache, fitting, material, running
from glyphwise.evaluation.comparison.grid import DEFAULT_RECOGNISER, build_grid


def answers(comparison):
    return {result.method: result.answers.tolist() for result in comparison.results}


def count_calls(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or function(*given))
    return calls


def test_scores_are_those_of_scikit_learn_on_the_same_folds(blobs):
    found = gw.compare(*blobs, classifiers="svm(C=1)", scale="standard")

    pipeline = make_pipeline(StandardScaler(), SVC())
    said = cross_val_predict(pipeline, *blobs, cv=found.experiment.plan.trials)
    assert found.results[0].accuracy == np.mean(said == blobs[1])
    assert found.results[0].macro_f1 == pytest.approx(f1_score(blobs[1], said, average="macro"))


def test_the_default_recogniser_joins_only_the_default_grid():
    assert DEFAULT_RECOGNISER in build_grid("glyphs")
    assert DEFAULT_RECOGNISER not in build_grid("features")
    assert len(build_grid("glyphs", "hog,hog+lbp", "svm,knn", pca="5,none")) == 8
    assert [each.features for each in build_grid("glyphs", "hog,hog+lbp", "fusion")] == ["hog+lbp"]


def test_families_and_gram_matrices_are_computed_once(digits, monkeypatch):
    families = count_calls(monkeypatch, material, "_described")
    grams = count_calls(monkeypatch, shared_grams, "gram_matrix")
    data = digits[0][:120], digits[1][:120]

    found = gw.compare(*data, features="hog,hog+lbp", classifiers="svm,svm(C=1),dagging", folds=2)

    assert (len(families), len(grams)) == (2, 2 * 2)
    alone = gw.compare(*data, features="hog", classifiers="dagging", folds=2)
    assert answers(alone).items() <= answers(found).items()


def test_a_method_that_fails_does_not_end_the_run(blobs):
    found = gw.compare(*blobs, classifiers="tree(max_depth=-1),knn")

    assert [result.method.classifier for result in found.results] == ["knn"]
    assert "max_depth" in found.to_dict()["failures"][0]["error"]


def test_a_missing_nominal_value_takes_the_training_mode():
    rows = np.array([[1, 0], [0, 1], [0, 1], [1, 0], [1, 0], [np.nan, np.nan]], np.float32)

    _, held = material.Family(rows, nominal=(slice(0, 2),)).sides(([0, 1, 2], [3, 4, 5]))

    assert held[-1].tolist() == [0, 1]


def test_an_interrupted_run_goes_on_where_it_stopped(blobs, tmp_path, monkeypatch):
    run_job = fitting.run_job

    def stop_at_the_last_trial(material, job):
        if job.trial == 4:
            raise KeyboardInterrupt
        return run_job(material, job)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(running, "run_job", stop_at_the_last_trial)
        gw.compare(*blobs, classifiers="svm", cache=tmp_path)
    jobs = count_calls(monkeypatch, running, "run_job")

    found = gw.compare(*blobs, classifiers="svm", cache=tmp_path)

    assert (found.resumed, len(jobs)) == (4, 1)
    assert answers(found) == answers(gw.compare(*blobs, classifiers="svm"))


def test_the_cache_never_answers_another_question(blobs, tmp_path, monkeypatch):
    def resumed(rows=blobs[0], labels=blobs[1], **changes):
        options = {"classifiers": "knn", "folds": 2, "cache": tmp_path} | changes
        return gw.compare(rows, labels, **options).resumed

    nudged = blobs[0].copy()
    nudged[7, 2] += 1e-3

    assert (resumed(), resumed()) == (0, 2)
    assert resumed(rows=nudged) == resumed(labels=np.roll(blobs[1], 1)) == 0
    changes = {"classifiers": "knn(k=3)", "folds": 3, "seed": 1, "pca": 2, "scale": "none"}
    for name, value in (changes | {"tune": True, "writers": np.arange(150) // 5}).items():
        assert resumed(**{name: value}) == 0, name
    monkeypatch.setattr(cache, "_versions", lambda: "another build")
    assert resumed() == 0


def test_damaged_and_misplaced_entries_are_fitted_again(blobs, tmp_path):
    first = gw.compare(*blobs, classifiers="knn", cache=tmp_path)
    cut, pickled, replaced, whole, _ = sorted(tmp_path.glob("*.npz"))
    cut.write_bytes(cut.read_bytes()[:200])
    np.savez(pickled, **dict(np.load(pickled)) | {"answers": np.array([{}], object)})
    replaced.write_bytes(whole.read_bytes())

    again = gw.compare(*blobs, classifiers="knn", cache=tmp_path)

    assert again.resumed == 2
    assert answers(again) == answers(first)


def test_a_cache_that_cannot_be_written_costs_no_result(blobs, tmp_path):
    (tmp_path / "file").touch()

    found = gw.compare(*blobs, classifiers="knn", cache=tmp_path / "file")

    assert found.results
    assert found.cache_fault

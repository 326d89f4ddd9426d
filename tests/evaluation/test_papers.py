import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

from glyphwise.datasets import Dataset
from glyphwise.evaluation.comparison.comparing import Experiment
from glyphwise.evaluation.comparison.grid import Method
from glyphwise.evaluation.comparison.splitting import Protocol
from glyphwise.evaluation.papers import ensembles, vspca
from glyphwise.evaluation.papers.paper import OURS, Bench
from glyphwise.evaluation.papers.reproducing import PAPERS, reproduce


@pytest.mark.parametrize("name", sorted(PAPERS.keys() - {"lampung-writers"}))
def test_each_paper_fills_its_tables(name, digits, monkeypatch):
    monkeypatch.setattr(ensembles, "FOLDS", 2)
    monkeypatch.setattr(vspca, "CLAIMS", dict(list(vspca.CLAIMS.items())[1:2]))
    chosen = np.flatnonzero(np.isin(digits[1], list("017")))[:100]
    samples = Dataset("set", digits[0][chosen], digits[1][chosen])

    found = reproduce(PAPERS[name], [samples], Bench(most=45))

    assert not any(comparison.failures for comparison in found.comparisons)
    for table in found.tables:
        assert table.rows[-1][0] == OURS
        assert any(table.rows[-1][1:])
        assert {len(row) for row in table.rows} == {len(table.header)}
    leaks = any(each["leaks"] for each in json.loads(json.dumps(found.to_dict()))["comparisons"])
    assert leaks == ("INVALID" in str(found)) == (name in ("ensembles", "vspca"))
    assert "45 glyphs, subsampled from 100" in str(found)


def test_only_the_leaking_vspca_reads_digits_by_their_eccentricity(digits):
    honest = Experiment.design(Dataset("set", *digits), Protocol(holdout=0.2), most=500)
    leaking = vspca.with_labels_appended(honest, "eccentricity")

    (real,) = honest.run([Method("eccentricity", "logistic", "standard", 70)]).results
    (leaked,) = leaking.run([Method("table", "logistic", "standard", 70)]).results

    assert real.accuracy < 0.35 < 0.99 < leaked.accuracy


@pytest.mark.parametrize("name", ["SVM", "Dagged SVM"])
def test_weka_agrees_on_the_same_folds(name, shared_data, tmp_path):
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "weka.py"))
    if not (shutil.which("java") and benchmark["JAR"].exists()):
        pytest.skip("Weka is not installed")

    theirs, ours = benchmark["on_the_same_folds"](
        benchmark["draw_digits"](shared_data), name, tmp_path
    )

    assert ours == pytest.approx(theirs, abs=1.5)

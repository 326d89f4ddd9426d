"""Time the ensemble paper's table in glyphwise and in Weka, and check that they agree.

Run `python benchmarks/weka.py DATA`, where DATA holds glyphs/usps.npz. It needs Debian's `weka`
package, and prints Markdown.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from glyphwise import load_dataset
from glyphwise.evaluation.comparison.comparing import Experiment
from glyphwise.evaluation.comparison.splitting import Protocol
from glyphwise.evaluation.papers.ensembles import FOLDS, METHODS, SAMPLES
from glyphwise.evaluation.reports.tables import Table
from glyphwise.exports.feature_tables import FeatureTable, save_feature_table
from glyphwise.features import GlyphFeatures
from glyphwise.parallel import core_count

JAR = Path("/usr/share/java/weka.jar")
META, FUNCTIONS = "weka.classifiers.meta.", "weka.classifiers.functions."
# Without a limit of 50 iterations, Weka's RBF network takes far longer still.
BASES = {"RBF": [f"{FUNCTIONS}RBFNetwork", "-M", "50"], "SVM": [f"{FUNCTIONS}SMO"]}
WRAPPERS = {
    "Bagged": [f"{META}Bagging", "-I", "2"],
    "ECOC": [f"{META}MultiClassClassifier", "-M", "1"],
    "Dagged": [f"{META}Dagging"],
}


def weka_scheme(name: str) -> list[str]:
    """Give the class and options of Weka's counterpart to one of METHODS."""
    kind, _, base = name.partition(" ")
    if not base:
        return BASES[kind]
    if kind in WRAPPERS:
        return [*WRAPPERS[kind], "-W", BASES[base][0], "--", *BASES[base][1:]]
    members = [" ".join(scheme) for scheme in BASES.values()]
    if kind == "Hybrid":
        members = [f"{META}Bagging -I 1 -W {each.replace(' ', ' -- ', 1)}" for each in members]
    stacking = [f"{META}Stacking", "-X", "5", "-M", f"{FUNCTIONS}Logistic -M 50"]
    top = stacking if kind == "Stacked" else [f"{META}Vote"]
    return [*top, *(word for member in members for word in ("-B", member))]


def run(command: list) -> tuple[str, np.ndarray]:
    """Give a program's output, and its seconds on the clock and of CPU."""
    before = os.times()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    spent = np.subtract(os.times(), before)
    return output, np.array([spent[4], spent[2] + spent[3]])


def weka(name: str, *options: object) -> tuple[int, np.ndarray]:
    """Give how many test samples Weka gets right, and its seconds."""
    scheme, *rest = weka_scheme(name)
    output, seconds = run(["java", "-cp", JAR, scheme, "-v", "-o", *map(str, options), *rest])
    return int(output.rpartition("Correctly Classified Instances")[2].split()[0]), seconds


def draw_digits(data: Path) -> Experiment:
    """Give the digits and folds of `glyphwise reproduce ensembles`."""
    digits = load_dataset(data / "glyphs" / "usps.npz")
    return Experiment.design(digits, Protocol(FOLDS), SAMPLES["USPS"])


def save_pixels(experiment: Experiment, chosen: np.ndarray | slice, path: Path) -> Path:
    samples = experiment.study.samples.take(chosen)
    pixels = GlyphFeatures("pixels").fit(samples.images)
    rows, names = pixels.transform(samples.images), list(pixels.get_feature_names_out())
    save_feature_table(FeatureTable(rows, names, samples.labels), path)
    return path


def on_the_same_folds(experiment: Experiment, name: str, folder: Path) -> tuple[float, float]:
    """Give Weka's accuracy and ours, in percent."""
    right = 0
    for training, testing in experiment.plan.trials:
        train = save_pixels(experiment, training, folder / "train.arff")
        right += weka(
            name, "-t", train, "-T", save_pixels(experiment, testing, folder / "test.arff")
        )[0]
    (ours,) = experiment.run([METHODS[name]]).results
    return 100 * right / len(experiment.plan.tested), 100 * ours.accuracy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    experiment = draw_digits(parser.parse_args().data)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        same = [
            [name, *on_the_same_folds(experiment, name, folder)] for name in ("SVM", "Dagged SVM")
        ]
        print(
            Table("On the same ten folds:", ["Accuracy %", "Weka", "glyphwise"], same), flush=True
        )

        table = save_pixels(experiment, slice(None), folder / "all.arff")
        classifiers = ",".join(method.classifier for method in METHODS.values())
        options = f"--kind features --scale range --folds {FOLDS} --no-cache --json".split()
        command = [sys.executable, "-m", "glyphwise", "compare", table, *options]
        output, ours = run([*command, "--classifiers", classifiers])
        assert len(json.loads(output)["results"]) == len(METHODS)
        # Beside the folds, Weka always fits once on all the data. That share is taken off.
        theirs = (
            sum(weka(name, "-t", table, "-x", FOLDS)[1] for name in METHODS) * FOLDS / (FOLDS + 1)
        )
    rows = [["Weka", *theirs], ["glyphwise", *ours], ["Times faster", *theirs / ours]]
    title = f"\nAll {len(METHODS)} methods in ten folds, from start-up, "
    title += f"with cores in use: {core_count()}."
    print(Table(title, ["", "Seconds", "CPU seconds"], rows))


if __name__ == "__main__":
    main()

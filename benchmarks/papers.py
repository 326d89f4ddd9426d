"""Run a paper's experiment with its defaults, and print the tables that the manual shows.

Run `python benchmarks/papers.py DATA PAPER`, where DATA holds glyphs/*.npz. It prints Markdown.
"""

import sys
import time
from pathlib import Path

from measuring import timed

from glyphwise import load_dataset
from glyphwise.evaluation.papers.paper import Bench
from glyphwise.evaluation.papers.reproducing import PAPERS, reproduce

# Each paper's data, and which of its tables are shown.
RUNS = {
    "ensembles": (["usps", "mnist"], slice(None)),
    "english-svm": (["nist_capitals"], slice(None)),
    "vspca": (["dhcd"], slice(-1, None)),
    "survey": (["mnist"], slice(None)),
    "lampung-writers": (["mnist"], slice(None)),
}

if __name__ == "__main__":
    data, paper = Path(sys.argv[1]), sys.argv[2]
    names, shown = RUNS[paper]
    datasets = [load_dataset(data / "glyphs" / f"{name}.npz") for name in names]
    found, seconds = timed(reproduce, PAPERS[paper], datasets, Bench(), clock=time.process_time)
    assert not any(comparison.failures for comparison in found.comparisons)
    account = ". ".join([*found.runs, f"The command takes {seconds:.0f} s of CPU time."])
    print(account, *found.tables[shown], sep="\n\n")

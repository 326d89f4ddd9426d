"""What the benchmarks share: a stopwatch, and Markdown tables printed as the rows arrive."""

import time

import numpy as np

from glyphwise.parallel import core_count


def timed(function, *arguments, repeats=1, clock=time.perf_counter):
    """Give the result, and the median time."""
    times = []
    for _ in range(repeats):
        start = clock()
        result = function(*arguments)
        times.append(clock() - start)
    return result, float(np.median(times))


def cores():
    print(f"Cores in use: {core_count()}.")


def table(*headings):
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)

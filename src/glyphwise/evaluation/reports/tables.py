"""Tables that read well in a terminal, and are Markdown too."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len

if TYPE_CHECKING:
    from glyphwise.evaluation.comparison.comparing import Comparison
    from glyphwise.evaluation.comparison.results import Result

Cell = str | int | float | None
INVALID = "INVALID: the test samples leak into training, so these figures are too high."


class Table(NamedTuple):
    """Floats are shown to two decimals, and None as a dash."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def __str__(self) -> str:
        lines = [list(self.header), *([shown(cell) for cell in row] for row in self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        padded = (
            [
                cell + " " * (width - cell_len(cell))
                for cell, width in zip(line, widths, strict=True)
            ]
            for line in lines
        )
        return "\n".join([self.title, "", *(f"| {' | '.join(line)} |" for line in padded)])


def ranking(comparison: "Comparison") -> Table:
    """Give a row for each method. Columns that would be empty are left out."""
    results = comparison.results
    columns: dict[str, list[Cell]] = {
        "#": list(range(1, len(results) + 1)),
        "Method": [str(each.method) for each in results],
        "Accuracy %": [100 * each.accuracy for each in results],
        "95% interval": [interval(each) for each in results],
        "Rejected %": [100 * each.rejected or None for each in results],
        "F1 %": [100 * each.macro_f1 for each in results],
        "Fit s": [each.fit_seconds for each in results],
        "Predict µs": [round(1e6 * each.predict_seconds) for each in results],
        "Size kB": [-(-each.model_bytes // 1000) for each in results],
        "p McNemar": [_p_value(each.p_mcnemar) for each in results],
        "p t-test": [_p_value(each.p_t_test) for each in results],
        "Verdict": [each.verdict for each in results],
    }
    filled = {name: cells for name, cells in columns.items() if set(cells) != {None}}
    title = comparison.experiment.summary + f"\n{INVALID}" * comparison.experiment.leaks
    return Table(title, list(filled), list(zip(*filled.values(), strict=True)))


def conclusion(comparison: "Comparison") -> str:
    """Say which method is best, and whether its lead is real."""
    if not comparison.results:
        return "Every method failed."
    best, *others = comparison.results
    text = f"Best: {best.method}, at {best.accuracy:.2%}."
    if close := [each for each in others if each.verdict == "unclear"]:
        more = f" and {len(close) - 1} more" * (len(close) > 1)
        return f"{text} Its lead over {close[0].method}{more} could be chance."
    return text + " Its lead over every other method is significant." * bool(others)


def interval(result: "Result") -> str:
    return "-".join(f"{100 * end:.1f}" for end in result.interval)


def _p_value(p: float | None) -> str | None:
    return None if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def shown(cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return "-" if cell is None else cell
    return f"{cell:,.2f}" if isinstance(cell, float) else f"{cell:,}"

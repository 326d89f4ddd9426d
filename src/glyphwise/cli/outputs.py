"""Check the paths that a command will write, before it does any work."""

from collections.abc import Iterable
from pathlib import Path

from glyphwise.cli.terminal import checking_options


class Outputs:
    """Hands out paths that are no input, and none of them twice. Any other is wrong usage."""

    def __init__(self, inputs: Iterable[str | Path | None]) -> None:
        from glyphwise.exports.targets import Targets

        self._targets = Targets(inputs)

    def claim(self, path: Path) -> Path:
        with checking_options():
            return self._targets.claim(path)

"""The very first run compiles its kernels: say so, and share the work with other cores."""

import atexit
import sys
from functools import cache
from typing import Any

from glyphwise.cli.terminal import note

# Every glyph model needs these kernels, but only after those that find the ink.
_DRAW_A_TILE = """
import numpy
from glyphwise.imaging.tiles import ink_tiles
ink_tiles(numpy.zeros((1, 8, 8), "uint8"))
"""
_DESCRIBE_A_TILE = """
import numpy
from glyphwise.features.describer import DirectionDescriber as Describer
Describer()(numpy.zeros((1, Describer.side, Describer.side), "uint8"))
"""


@cache
def announce_compiling() -> None:
    """Act when a kernel turns out not to be in the cache."""
    from numba.core import event

    class Announcer(event.Listener):
        said = False

        def on_start(self, _: Any) -> None:
            if not self.said:
                self.said = True
                note("Compiling for this processor. This happens once, and takes a few seconds.")
                _compile_ahead()

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Announcer())


def _compile_ahead() -> None:
    """numba compiles one kernel at a time in a process, so others fill the cache."""
    from subprocess import DEVNULL, Popen

    from glyphwise.parallel import core_count

    if core_count() < 2:
        return
    for program in (_DRAW_A_TILE, _DESCRIBE_A_TILE):
        # -P keeps modules in the working folder from being imported.
        command = [sys.executable, "-P", "-c", program]
        helper = Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
        atexit.register(helper.wait)
        atexit.register(helper.kill)

"""Put our size limit in place of Pillow's, and our errors in place of its errors and warnings."""

import struct
import warnings
from contextlib import ExitStack

from PIL import Image

from glyphwise.errors import InputError
from glyphwise.inputs.limits import MAX_PIXELS
from glyphwise.parallel import fork_safe_lock

DECODER_ERRORS = (
    *(OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError),
    *(TypeError, ArithmeticError, struct.error),
)


class _Settings:
    """They are process-wide, so the first thread to enter sets them and the last restores them."""

    def __init__(self) -> None:
        self._lock, self._undo, self._users = fork_safe_lock(), ExitStack(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._undo.enter_context(warnings.catch_warnings())
                warnings.filterwarnings("ignore", module=r"PIL\.")
                if (Image.MAX_IMAGE_PIXELS or MAX_PIXELS) < MAX_PIXELS:
                    self._undo.callback(setattr, Image, "MAX_IMAGE_PIXELS", Image.MAX_IMAGE_PIXELS)
                    Image.MAX_IMAGE_PIXELS = MAX_PIXELS
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo.close()


class _Decoding:
    def __enter__(self) -> None:
        pillow_settings.__enter__()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        pillow_settings.__exit__()
        if error is None or isinstance(error, InputError):
            return
        if isinstance(error, Image.DecompressionBombError):
            raise InputError(f"is past the limit of {MAX_PIXELS // 10**6} megapixels") from error
        if isinstance(error, DECODER_ERRORS):
            raise InputError(f"is truncated or damaged: {' '.join(str(error).split())}") from error


# Whoever decodes many small files holds this around them all, to pay for it once.
pillow_settings = _Settings()
decoding = _Decoding()

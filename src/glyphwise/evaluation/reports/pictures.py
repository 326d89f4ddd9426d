"""Pictures that are embedded in a page."""

import base64
import io

import numpy as np
from PIL import Image


def thumbnail(image: np.ndarray, side: int) -> str:
    picture, stream = Image.fromarray(image), io.BytesIO()
    picture.thumbnail((side, side))
    picture.save(stream, "PNG")
    return embedded("png", stream.getvalue())


def embedded(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"

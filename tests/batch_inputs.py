"""Small pages whose text the bundled model is sure of."""

import numpy as np
from PIL import Image, ImageDraw

_STROKES = {
    "1": [(17, 0), (15, 48)],
    "7": [(0, 2), (32, 0), (12, 48)],
    "2": [(2, 10), (9, 1), (22, 1), (28, 10), (23, 24), (1, 47), (34, 46)],
    "#": [(0, 0), (34, 48), (0, 40), (34, 6), (4, 48), (16, 0), (34, 30), (0, 20), (30, 48)],
}


def drawn(text, width=360):
    """Write 1, 2 and 7 in blue on cream. # is a scribble."""
    image = Image.new("RGB", (width, 150), (245, 240, 220))
    for at, character in enumerate(text):
        points = np.add(_STROKES[character], (40 + 50 * at, 50)).ravel().tolist()
        ImageDraw.Draw(image).line(points, (20, 30, 120), 5, "curve")
    return image


def save(path, *texts):
    """Write a file with a page for each text."""
    first, *rest = map(drawn, texts)
    path.parent.mkdir(parents=True, exist_ok=True)
    first.save(path, **({"save_all": True, "append_images": rest} if rest else {}))
    return path


LOCKED_PDF = b"""%%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Count 0 /Kids [] >> endobj
3 0 obj << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >> endobj
trailer << /Root 1 0 R /Encrypt 3 0 R /ID [<00> <00>] >>
""" % (b"11" * 32, b"22" * 32)

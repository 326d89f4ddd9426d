"""Glyphs from the fonts of some Debian packages. Ink is high on zero."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from bundled.pen import SIZE, crop

CREDIT = (
    "Fonts: DejaVu, Liberation, URW++ base 35, Andika (SIL), Comic Neue, Klee (Fontworks), "
    "Humor Sans, Breip, Rufscript, dkg, Tomson Talks, Because We (BWHT), Delphine and Steve Hand."
)
PACKAGES = (
    "fonts-dejavu-core fonts-liberation fonts-urw-base35 fonts-sil-andika fonts-comic-neue "
    "fonts-klee fonts-humor-sans fonts-breip fonts-rufscript fonts-dkg-handwriting "
    "fonts-tomsontalks fonts-bwht fonts-sjfonts"
)
PRINTED = (
    "DejaVuSans DejaVuSans-Bold DejaVuSansMono DejaVuSerif LiberationSans-Regular "
    "LiberationSans-Bold LiberationSerif-Regular LiberationSerif-Bold LiberationMono-Regular "
    "NimbusSans-Regular NimbusSans-Bold NimbusSansNarrow-Regular NimbusMonoPS-Regular "
    "NimbusRoman-Regular C059-Roman P052-Roman URWBookman-Light URWGothic-Book Andika-Regular"
)
HANDLIKE = (
    "ComicNeue-Regular KleeOne-Regular Breip Rufscript010 dkg Delphine SteveHand Andika-Italic"
)
# Their lower case is more capitals.
CAPITALS = (
    "Humor-Sans TomsonTalks BecauseWeBuild-Regular BecauseWeLearn-Regular BecauseWeCreate-Regular "
    "BecauseWeOrganize-Regular BecauseWeMentor-Regular BecauseWeConnect-Regular"
)


def render(folder, names, labels):
    """Give (font's name, label, ink) for each font and label."""
    paths = {path.stem: path for path in folder.rglob("*.[ot]tf")}
    for name in names.split():
        if name not in paths:
            raise SystemExit(f"{folder} lacks the font {name}. Install: {PACKAGES}")
        font = ImageFont.truetype(paths[name], round(1.3 * SIZE))
        for label in labels:
            image = Image.new("L", (3 * SIZE, 3 * SIZE))
            ImageDraw.Draw(image).text((SIZE // 2, SIZE // 2), label, 255, font)
            yield name, label, crop(np.array(image))

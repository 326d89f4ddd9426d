"""The bundled line model for Devanagari: real words, and many more composed from fonts and DHCD."""

import re
from dataclasses import replace

import numpy as np

from glyphwise.datasets import load_dataset
from glyphwise.recognition.lines.training import Settings, train_line_model

PACKAGES = (
    "fonts-lohit-deva fonts-lohit-deva-nepali fonts-gargi fonts-deva-extra fonts-sil-annapurna "
    "fonts-samyak-deva fonts-sahadeva fonts-aksharyogini2 fonts-sarai fonts-nakula; and from "
    "Google Fonts: Amita, Baloo 2, Dekko, Hind, Kalam, Laila, Noto Sans Devanagari, Poppins"
)
# Those that look most like handwriting count several times.
FONTS = (
    "Lohit-Devanagari Lohit-Nepali Gargi chandas1-2 kalimati AnnapurnaSIL-Regular "
    "Samyak-Devanagari sahadeva Aksharyogini2Normal Sarai nakula Amita_400Regular "
    "Baloo2_400Regular Hind_400Regular Laila_400Regular NotoSansDevanagari_400Regular "
    "Poppins_400Regular" + " Kalam_400Regular Dekko_400Regular" * 3
)
DATA = "handwritten Hindi words, with lines composed from DHCD and fonts"
CREDIT = (
    "Hindi words: MNIT Jaipur, with crops and labels by Gowtham Senthil. DHCD: Acharya, Pant and "
    "Gyawali. Word frequencies: Robyn Speer's wordfreq (CC BY-SA 4.0). Fonts: Lohit, Gargi, "
    "Chandas, Kalimati, Annapurna (SIL), Samyak, Sahadeva, Nakula, Aksharyogini, Sarai, Amita, "
    "Baloo, Dekko, Hind, Kalam, Laila, Noto and Poppins."
)
# From benchmarks/lines.py. Measure again after a rebuild.
NOTES = (
    "It gets about 7% of characters wrong, and one word in five, on 308 Hindi words from forms "
    "that it never saw; and under 10% on 26 development photos of neat words, numerals and pages. "
    "Expect worse on hasty writing, and on languages other than Hindi. It reads no Latin letters "
    "or digits."
)
MINUTES, WORDS, COMPOSED_SHARE = 15, 100_000, 0.75
CONSONANTS = [*"कखगघङचछजझञटठडढणतथदधनपफबभमयरलवशषसह", "क्ष", "त्र", "ज्ञ"]
VOWELS, SIGNS, DIGITS = [*"अअआआइईउऊऋएऐओऔ"], [*"ािीुूृेैोौंँ"], [*"०१२३४५६७८९"]
SPELLING = re.compile("(?![ा-्ँ-ः़])[ँ-ःअ-ऋएऐ-नप-रलळव-ह़ा-ृेैॉोौ्]+")


def made_up_text(rng):
    """Give Hindi words, numerals, punctuation, and letters at random as in names and exercises."""
    from wordfreq import get_frequency_dict

    known = {word: f for word, f in get_frequency_dict("hi").items() if SPELLING.fullmatch(word)}
    # Flattened, so that rare conjuncts get their turn.
    chances = np.array(list(known.values())) ** 0.6
    words = rng.choice(list(known), WORDS, p=chances / chances.sum()).tolist()

    def letters():
        found = rng.choice([*CONSONANTS, *VOWELS], rng.integers(1, 7)).tolist()
        signed = [each in CONSONANTS and rng.random() < 0.12 for each in found]
        return "".join(a + rng.choice(SIGNS) * b for a, b in zip(found, signed, strict=True))

    def numeral():
        return "".join(rng.choice(DIGITS, rng.integers(1, 6)))

    for place, kind in enumerate(rng.random(WORDS)):
        if kind < 0.25:
            words[place] = letters()
        elif kind < 0.37:
            words[place] = numeral()
        elif kind < 0.38:
            words[place] = numeral() + rng.choice([*".,/-"]) + numeral()
        elif kind < 0.39:
            words[place] += "-" + words[place - 1]
        elif kind < 0.44:
            words[place] += rng.choice([*"।।।,,?"])
    return " ".join(words)


def build(data, fonts, watch=None, **settings):
    paths = {path.stem: path for path in fonts.rglob("*.ttf")}
    if missing := set(FONTS.split()) - set(paths):
        raise SystemExit(f"{fonts} lacks the font {min(missing)}. Install: {PACKAGES}")
    real = load_dataset(data / "lines" / "hindi").training_part()
    recipe = Settings(
        MINUTES,
        text=made_up_text(np.random.default_rng(0)),
        fonts=[paths[name] for name in FONTS.split()],
        glyphs=load_dataset(data / "glyphs" / "dhcd.npz").training_part(),
        composed_share=COMPOSED_SHARE,
    )
    model, _ = train_line_model(
        real.images,
        real.labels,
        replace(recipe, **settings),
        groups=real.groups,
        name=DATA,
        watch=watch,
    )
    return replace(model, card=replace(model.card, credit=CREDIT, notes=NOTES))

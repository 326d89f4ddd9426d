"""The feature families, which `glyphwise.features.registry` lists and loads.

A family is two functions. `name(glyphs, **options)` turns (n, h, w) uint8 glyphs with ink high
into float32 rows, in the caller's thread. `name_layout(shape, **options)` gives the blocks that
those rows hold. Each option is keyword-only, has a default, and is annotated with the values
that it may take. Saved models run this code, so it imports neither scikit-learn nor scipy.
"""

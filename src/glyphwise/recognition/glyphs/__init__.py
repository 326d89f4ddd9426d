"""Models of single glyphs: how they are trained, and how they turn a line into a lattice."""

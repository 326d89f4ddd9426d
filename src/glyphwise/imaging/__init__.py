"""From grey pixels to ink: whole pages, and single glyphs."""

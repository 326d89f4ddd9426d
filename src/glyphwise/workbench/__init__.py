"""The local web app: read pages, teach a model their glyphs, and review its doubts."""

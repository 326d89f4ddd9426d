"""Find a printed sample sheet in a photo, and cut out its boxes."""

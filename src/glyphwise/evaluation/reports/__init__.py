"""Show a comparison: in the terminal, as JSON or CSV, or as one HTML page."""

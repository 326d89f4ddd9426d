from glyphwise.inputs.spreadsheet_text import as_text_cell

__all__ = ["as_text_cell"]

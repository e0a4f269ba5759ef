"""Sections that ask, call `icdcore` and draw, for the pages to arrange."""

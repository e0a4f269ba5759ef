"""Rows, segments and labels, compared through an item measure."""

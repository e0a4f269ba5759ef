"""Numba loops on bare arrays, each with the thin Python function that spreads it over the cores."""

"""Results as Plotly figures.

A figure is a plain dict, which `plotly.io.show` and `go.Figure` both take. Building Plotly's objects would
cost more than computing most results.
"""

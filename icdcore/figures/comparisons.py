"""Measures against each other."""

import numpy as np
import pandas as pd

from icdcore.figures.base import (
    GREY,
    Figure,
    axis,
    colour_of,
    escape_plotly,
    figure,
    line,
    name_axis,
    title_of,
)

_SCORES = {
    "twin": ("Finds planted substitutes", "twin_chance"),
    "twin_together": ("…when they also meet by chance", "twin_chance"),
    "group": ("Matches your groups", "group_chance"),
}


def agreement_grid(agreement: pd.DataFrame, digits: int = 2) -> Figure:
    titles = [title_of(name) for name in agreement.columns]
    values = agreement.to_numpy()
    trace = {
        "type": "heatmap",
        "z": np.nan_to_num(values),
        "text": [["–" if np.isnan(r) else f"{r:.{digits}f}" for r in row] for row in values],
        "texttemplate": "%{text}",
        "textfont": {"size": 13},
        "colorscale": [
            [0, "rgba(224,120,58,0.7)"],
            [0.5, "rgba(138,145,156,0.1)"],
            [1, "rgba(59,134,209,0.7)"],
        ],
        "zmin": -1,
        "zmax": 1,
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "hoverinfo": "skip",
    }
    return figure(
        [trace], 340, xaxis=name_axis(titles, False, side="top", ticks=""), yaxis=name_axis(titles, ticks="")
    )


def pair_scatter(pairs: pd.DataFrame, across: str, up: str) -> Figure:
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": pairs[across].to_numpy(),
        "y": pairs[up].to_numpy(),
        "text": [
            f"{escape_plotly(a)}<br>{escape_plotly(b)}"
            for a, b in zip(pairs["item A"], pairs["item B"], strict=True)
        ],
        "marker": {"color": colour_of(up), "size": 5 if len(pairs) > 100 else 9, "opacity": 0.5},
        "hovertemplate": "%{text}<br><b>%{x:.4~f}, %{y:.4~f}</b><extra></extra>",
    }
    axes = {"xaxis": axis(title_of(across), fixedrange=False), "yaxis": axis(title_of(up), fixedrange=False)}
    return figure([trace], 340, **axes)


def scores(board: pd.DataFrame) -> dict[str, Figure]:
    """A bar chart for each score on the board, under its heading."""
    charts = {}
    for column, (heading, chance_column) in _SCORES.items():
        if column not in board:
            continue
        places, means = np.arange(len(board)), board[column].to_numpy()
        spread = board[f"{column}_spread"].to_numpy() if f"{column}_spread" in board else np.zeros(len(board))
        chance = float(board[chance_column].iloc[0])
        bars = {
            "type": "bar",
            "orientation": "h",
            "x": means,
            "y": places,
            "marker": {"color": [colour_of(name) for name in board.index]},
            "error_x": {"array": spread, "color": GREY, "visible": bool(spread.any())},
            "hoverinfo": "skip",
        }
        text = [
            f" {m:.2f} ± {s:.2f}" if spread.any() else f" {m:.2f}" for m, s in zip(means, spread, strict=True)
        ]
        ends = np.maximum(means + spread, chance)
        values = {
            "type": "scatter",
            "mode": "text",
            "x": ends,
            "y": places,
            "text": text,
            "hoverinfo": "skip",
        }
        level = line([chance, chance], [-0.6, len(board) - 0.4], GREY, 1.5, "dot", hoverinfo="skip")
        charts[heading] = figure(
            [bars, values | {"textposition": "middle right", "cliponaxis": False}, level],
            70 + 34 * len(board),
            xaxis=axis(f"score (dotted: chance, {chance:.2f})", range=[0, float(ends.max()) * 1.6]),
            yaxis=name_axis([title_of(name) for name in board.index]),
        )
    return charts

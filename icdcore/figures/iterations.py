"""How an iteration went, and what its kernel does."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from icdcore.analysis.evaluation.sweep import Sweep
from icdcore.analysis.evaluation.tuning import KernelView
from icdcore.figures.base import (
    GREY,
    LOG_FLOOR,
    Figure,
    axis,
    colour_of,
    figure,
    labels,
    line,
    marker_at,
    nth_colour,
    title_of,
)
from icdcore.measures.icd.run import Run


def convergence(runs: Mapping[str, Run], height: int = 300) -> Figure:
    """The largest change in each iteration, for each measure and each of its starts."""
    traces = []
    for measure, run in runs.items():
        name = title_of(measure) + ("" if run.converged else " (not converged)")
        for start, history in enumerate(run.histories):
            several = len(run.histories) > 1
            trace = line(
                np.arange(1, len(history) + 1),
                np.maximum(history, LOG_FLOOR),
                nth_colour(start) if several else colour_of(measure),
                name=f"start {start + 1}" if several else name,
                mode="lines+markers" if len(history) < 40 else "lines",
                hovertemplate="iteration %{x}: %{y:.2g}<extra></extra>",
            )
            traces.append(trace)
    longest = max(len(history) for run in runs.values() for history in run.histories)
    for tolerance in {run.tolerance for run in runs.values()}:
        level = line([0.7, longest + 0.3], [tolerance] * 2, GREY, 1.5, "dash", hoverinfo="skip")
        traces.append(level | {"name": f"tolerance {tolerance:g}"})
    return figure(
        traces,
        height,
        showlegend=True,
        xaxis=_iteration_axis(longest),
        yaxis=axis("largest change", type="log", exponentformat="power", dtick=1),
    )


def pair_paths(paths: Mapping[str, Sequence[float]], now: int | None = None, height: int = 300) -> Figure:
    """Each pair's distance from the start on, with the iteration `now` marked."""
    traces = []
    for number, (name, path) in enumerate(zip(labels(paths), paths.values(), strict=True)):
        trace = line(np.arange(len(path)), np.array(path), nth_colour(number), name=name)
        traces.append(trace | {"hovertemplate": f"{name}<br>iteration %{{x}}: %{{y:.4f}}<extra></extra>"})
    return figure(
        traces,
        height,
        showlegend=True,
        xaxis=_iteration_axis(max(map(len, paths.values()), default=1)),
        yaxis=axis("distance", rangemode="tozero"),
        shapes=marker_at(now),
    )


def kernel_curve(view: KernelView, colour: str, height: int = 250) -> Figure:
    """The kernel, over a histogram of what it is applied to."""
    histogram = line(view.edges, np.append(view.shares, 0) / view.shares.max() * 0.9, GREY, 0, name="pairs")
    histogram["line"]["shape"] = "hv"
    histogram |= {"fill": "tozeroy", "fillcolor": "rgba(138,145,156,0.35)", "hoverinfo": "skip"}
    curve = line(view.x, view.heights, colour, 3, name="kernel", hovertemplate="K = %{y:.3g}<extra></extra>")
    return figure(
        [histogram, curve],
        height,
        xaxis=axis(view.x_title, range=[0, float(view.edges[-1])], showgrid=False),
        yaxis=axis("weight", range=[0, 1.03]),
    )


def sweep_charts(swept: Sweep, measure: str) -> dict[str, Figure]:
    """A chart for each thing that the sweep measured, under its heading."""
    points, colour = swept.points, colour_of(measure)

    def curve(column: str, name: str, shade: str = colour) -> dict[str, Any]:
        trace = line(
            points.index.to_numpy(), points[column].to_numpy(float), shade, name=name, mode="lines+markers"
        )
        trace["marker"] = {"size": 7, "symbol": ["circle" if done else "x" for done in points["converged"]]}
        return trace | {"hovertemplate": "sharpness %{x:.3g}: %{y:.3~f}<extra></extra>"}

    def against_references(column: str) -> list[dict[str, Any]]:
        ends = [float(points.index[0]), float(points.index[-1])]
        levels = [
            line(ends, [float(score)] * 2, colour_of(str(name)), 1.5, "dash", name=title_of(str(name)))
            for name, score in swept.references[column].items()
        ]
        return [curve(column, title_of(measure)), *levels]

    charts = {"Twin score": against_references("twin")}
    if "group" in points:
        charts["Group score"] = against_references("group")
    charts["Collapse"] = [
        curve("axis_share", "one axis's share"),
        curve("size_correlation", "ρ with size", GREY),
    ]
    charts["Iterations (× did not converge)"] = [curve("iterations", "iterations")]
    return {
        heading: figure(
            traces,
            250,
            showlegend=True,
            xaxis=axis("sharpness (dotted: the best)", type="log", dtick=1),
            yaxis=axis(rangemode="tozero"),
            shapes=marker_at(swept.best),
        )
        for heading, traces in charts.items()
    }


def _iteration_axis(longest: int) -> dict[str, Any]:
    return axis("iteration", showgrid=False, **({"dtick": 1} if longest < 13 else {}))

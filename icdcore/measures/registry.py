"""Every measure, described once: for the menus, the command line, the docs and the contract test."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal


@dataclass(frozen=True)
class Parameter:
    """A setting that can be typed. `parse` turns its text into its value; `many` allows repeats.

    With `choices`, the default first, it also gets a menu in the dashboard's sidebar.
    """

    name: str
    help: str
    parse: Callable[[str], Any] = str
    many: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    meaning: str
    formula: str  # LaTeX
    function: str  # "module:name" under `icdcore.measures`, imported on first use.
    family: Literal["overlap", "context", "names"]
    colour: str
    metric: bool  # Whether the triangle inequality always holds, with the default parameters.
    euclidean: bool = False
    iterated: bool = False
    from_similarity: bool = False  # Whether it is 1 minus a similarity that is better known.
    parameters: tuple[Parameter, ...] = ()

    def load(self) -> Any:
        """What fits it: it takes the table, a progress callback and the parameters, and gives a `Model`."""
        module, name = self.function.split(":")
        return getattr(import_module(f"icdcore.measures.{module}"), name)


def _number_or_auto(text: str) -> float | str:
    return text if text == "auto" else float(text)


_ITERATION = (
    Parameter("kernel", "The smoothing function: inverse, exponential or gaussian."),
    Parameter("sharpness", "What distances are multiplied by inside the kernel, or auto.", _number_or_auto),
    Parameter("iterations", "Run exactly this many iterations.", int),
    Parameter("tolerance", "Stop once no distance changes by this much.", float),
    Parameter("max_iterations", "Give up after this many iterations.", int),
    Parameter("start", "The first distances: equal or random."),
    Parameter("starts", "Try this many random starts, and keep the largest variance.", int),
    Parameter("seed", "The seed of the random starts.", int),
)

MEASURES = {
    measure.name: measure
    for measure in (
        Measure(
            "jaccard",
            "Jaccard",
            "Close when they are in the same rows.",
            r"1 - \frac{f(AB)}{f(A) + f(B) - f(AB)}",
            "overlap:jaccard",
            "overlap",
            "#e08214",
            metric=True,
            from_similarity=True,
        ),
        Measure(
            "cosine",
            "Cosine",
            "Close when their columns point the same way.",
            r"1 - \frac{f(AB)}{\sqrt{f(A)\,f(B)}}",
            "overlap:cosine",
            "overlap",
            "#a8902a",
            metric=False,
            from_similarity=True,
        ),
        Measure(
            "correlation",
            "Correlation",
            "Close when they meet more often than chance.",
            r"1 - \frac{n f(AB) - f(A) f(B)}{\sqrt{f(A)\,(n - f(A))\,f(B)\,(n - f(B))}}",
            "overlap:correlation",
            "overlap",
            "#d6554d",
            metric=False,
            from_similarity=True,
        ),
        Measure(
            "minkowski",
            "Minkowski",
            "Close when few rows hold one without the other.",
            r"\bigl(f(A) + f(B) - 2 f(AB)\bigr)^{1/p}",
            "overlap:minkowski",
            "overlap",
            "#a9745b",
            metric=True,
            euclidean=True,
            parameters=(
                Parameter(
                    "p",
                    "The order: 1 (Hamming), 2, any positive number, or inf.",
                    float,
                    choices=("2", "1", "3", "inf"),
                ),
            ),
        ),
        Measure(
            "probe",
            "Probe",
            "Close when they come with the same other items.",
            r"\sum_{C \ne A, B} \bigl| P(C \mid A) - P(C \mid B) \bigr|",
            "probe:Probe",
            "context",
            "#3b86d1",
            metric=False,
            parameters=(Parameter("probes", "An item to judge by. Default: all items.", many=True),),
        ),
        Measure(
            "ppmi",
            "PPMI",
            "Close when the same items are unusually common beside them.",
            r"1 - \cos(v_A, v_B), \quad v_A(C) = \max\Bigl(0, \log \frac{P(C \mid A)}{P_{0.75}(C)}\Bigr)",
            "ppmi:Ppmi",
            "context",
            "#d264a5",
            metric=False,
        ),
        Measure(
            "icd",
            "ICD",
            "Close when their rows are alike, as in the paper.",
            r"\sum_C \bigl| c_A(C) - c_B(C) \bigr|, \quad c_A = \operatorname{mean}_{t \ni A} f(t)",
            "icd.classic:Icd",
            "context",
            "#8c6bd1",
            metric=True,
            iterated=True,
            parameters=_ITERATION,
        ),
        Measure(
            "balanced-icd",
            "Balanced ICD",
            "Close when the same things stand out in their rows.",
            r"\sqrt{2 - 2\, v_A \cdot v_B}, \quad v_A = \text{the neighbours and themes of } A",
            "balanced:BalancedIcd",
            "context",
            "#14997a",
            metric=True,
            euclidean=True,
            iterated=True,
            parameters=_ITERATION,
        ),
        Measure(
            "edit",
            "Edit",
            "Close when their names are spelt alike.",
            r"\text{the fewest insertions, deletions and substitutions}",
            "edit:Edit",
            "names",
            "#7f8894",
            metric=True,
        ),
    )
}

DEFAULT_MEASURES = ("jaccard", "probe", "icd", "balanced-icd")
RECOMMENDED = "balanced-icd"

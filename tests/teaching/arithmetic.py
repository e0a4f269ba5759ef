"""Does a lesson's printed arithmetic as a learner with a calculator would."""

import math
import re

_TO_PYTHON = (
    (r"\\lvert (.*?) \\rvert", r"abs(\1)"),
    (r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)"),
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1) / (\2))"),
    (r"\\mathbf\{(.*)\}", r"\1"),
    (r"\\cdot", "*"),
    (r"\)\(", ") * ("),
    (r"\^", "**"),
    (r"\\,|\\", ""),
)


def calculate(latex):
    for pattern, replacement in _TO_PYTHON:
        latex = re.sub(pattern, replacement, latex)
    return eval(latex, {"sqrt": math.sqrt})

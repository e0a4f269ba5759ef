"""The paper's seven steps on its nine rows, from the slow reference routines alone."""

from tests import naive

ITEMS = "ABCDEFG"
ROWS = [{ITEMS.index(item) for item in row} for row in ("A", "AB", "AC", "BC", "B", "AD", "BE", "F", "G")]


def _steps(iteration):
    start = _steps(iteration - 1)[5] if iteration > 1 else naive.pairwise(len(ITEMS), lambda a, b: 1.0)
    d = naive.normalised(start)
    g = naive.shares(d, lambda x: 1 / (1 + x), 1)
    f = [naive.smoothed(row, g) for row in ROWS]
    centres = [naive.centroid([f[t] for t, row in enumerate(ROWS) if a in row]) for a in range(len(ITEMS))]
    delta = [[naive.l1(first, second) for second in centres] for first in centres]
    return start, d, g, f, centres, delta, naive.normalised(delta)


def steps_of(iteration):
    """`steps_of(n)[step][row, column]`, from equal distances."""
    return {
        step: {
            (f"t{row + 1}" if step == 4 else ITEMS[row], column): value
            for row, line in enumerate(lines)
            for column, value in zip(ITEMS, line, strict=True)
        }
        for step, lines in enumerate(_steps(iteration), 1)
    }

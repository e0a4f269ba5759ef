"""Slow, literal versions of the measures, on a list of sets of item numbers."""

import math


def frequency(rows, *items):
    return sum(all(item in row for item in items) for row in rows)


def pairwise(m, distance):
    return [[0.0 if a == b else distance(a, b) for b in range(m)] for a in range(m)]


def jaccard(rows, m):
    return pairwise(m, lambda a, b: 1 - frequency(rows, a, b) / sum(a in row or b in row for row in rows))


def cosine(rows, m):
    return pairwise(
        m, lambda a, b: 1 - frequency(rows, a, b) / math.sqrt(frequency(rows, a) * frequency(rows, b))
    )


def correlation(rows, m):
    def centred(item):
        mean = frequency(rows, item) / len(rows)
        return [(item in row) - mean for row in rows]

    def distance(a, b):
        x, y = centred(a), centred(b)
        spread = math.hypot(*x) * math.hypot(*y)
        return 1 - (sum(u * v for u, v in zip(x, y, strict=True)) / spread if spread else 0)

    return pairwise(m, distance)


def minkowski(rows, m, p=2):
    def distance(a, b):
        gaps = [abs((a in row) - (b in row)) for row in rows]
        return max(gaps) if p == math.inf else sum(gap**p for gap in gaps) ** (1 / p)

    return pairwise(m, distance)


def probe(rows, m, probes=None):
    given = [[frequency(rows, a, c) / frequency(rows, a) for c in range(m)] for a in range(m)]
    chosen = range(m) if probes is None else probes
    return pairwise(m, lambda a, b: sum(abs(given[a][c] - given[b][c]) for c in chosen if c not in (a, b)))


def ppmi(rows, m):
    together = pairwise(m, lambda a, b: frequency(rows, a, b))
    flattened = [sum(line) ** 0.75 for line in together]

    def score(a, c):
        if not together[a][c]:
            return 0
        ratio = (together[a][c] / sum(together[a])) / (flattened[c] / sum(flattened))
        return math.log(ratio) if ratio > 1 + 1e-12 else 0

    vectors = [[score(a, c) for c in range(m)] for a in range(m)]

    def distance(a, b):
        lengths = math.hypot(*vectors[a]) * math.hypot(*vectors[b])
        return 1 - (
            sum(u * v for u, v in zip(vectors[a], vectors[b], strict=True)) / lengths if lengths else 0
        )

    return pairwise(m, distance)


def levenshtein(first, second):
    costs = list(range(len(second) + 1))
    for i, letter in enumerate(first, 1):
        above, costs = costs, [i]
        for j, other in enumerate(second, 1):
            costs.append(min(above[j] + 1, costs[-1] + 1, above[j - 1] + (letter != other)))
    return costs[-1]


def normalised(d):
    mean = sum(map(sum, d)) / len(d) ** 2
    return [[value / mean if mean > 1e-14 else 0.0 for value in line] for line in d]


def shares(d, kernel, sharpness):
    weights = [[kernel(sharpness * value) for value in line] for line in d]
    return [[weight / total for weight in line] for line in weights for total in [sum(line)]]


def smoothed(row, g):
    return [1 - math.prod(1 - g[a][c] for a in row) for c in range(len(g))]


def l1(first, second):
    return sum(abs(u - v) for u, v in zip(first, second, strict=True))


def centroid(vectors):
    return [sum(column) / len(vectors) for column in zip(*vectors, strict=True)]


def icd(rows, m, sharpness, iterations, kernel=lambda x: 1 / (1 + x), start=None):
    d = normalised(start or pairwise(m, lambda a, b: 1.0))
    for _ in range(iterations):
        g = shares(d, kernel, sharpness)
        vectors = [smoothed(row, g) for row in rows]
        centroids = [
            centroid([v for v, row in zip(vectors, rows, strict=True) if a in row]) for a in range(m)
        ]
        d = normalised([[l1(first, second) for second in centroids] for first in centroids])
    return d

"""Balanced ICD loop by loop, as docs/balanced-icd.md states it. It imports nothing from the package."""

from math import exp, prod, sqrt


def balanced_icd(baskets, items, iterations, kernel=lambda x: exp(-2 * x)):
    """The distances, as a list of lists, after this many iterations from equal distances."""
    rows = [{items.index(item) for item in basket} for basket in baskets if basket]
    m = len(items)
    given_away = 0.4 * m / (m + 20)
    g = [[1 - given_away if a == b else 0 for b in range(m)] for a in range(m)]
    first = latest = distances(rows, g)
    for _ in range(iterations - 1):
        for a in range(m):
            seen = {b: 0.95 * first[a][b] + 0.05 * latest[a][b] for b in range(m) if b != a}
            nearest = sorted(seen.values())[:6]
            weights = {
                b: kernel((d - nearest[0]) / (nearest[-1] - nearest[0] + 0.01)) for b, d in seen.items()
            }
            for b, weight in weights.items():
                g[a][b] = given_away * weight / sum(weights.values())
        latest = distances(rows, g)
    return latest


def distances(rows, g):
    every = range(len(g))
    z = directions(rows, contexts(rows, g))
    cosines = [[sum(z[a][c] * z[b][c] for c in every) for b in every] for a in every]
    length = lengths(rows, cosines)
    # Each profile gets an axis of its own, which brings it to length 1.
    points = []
    for a in every:
        profile = [length[a] * value for value in z[a]]
        rest = sqrt(1 - sum(value**2 for value in profile))
        points.append(profile + [rest if b == a else 0 for b in every])
    return [[sqrt(sum((x - y) ** 2 for x, y in zip(p, q, strict=True))) for q in points] for p in points]


def contexts(rows, g):
    every = range(len(g))
    mean_size = sum(map(len, rows)) / len(rows)
    seen = [[0.0 for _ in every] for _ in every]
    for row in rows:
        for a in row:
            for c in every:
                seen[a][c] += (1 - prod(1 - g[b][c] for b in row if b != a)) / (len(row) + mean_size)
    totals = [sum(seen[a][c] for a in every) for c in every]
    for a in every:
        returning = sum(seen[a][c] ** 2 / totals[c] for c in every if totals[c])
        for c in every:
            seen[a][c] += 2 * returning * g[a][c]
    return seen


def directions(rows, seen):
    every = range(len(seen))
    counts = [sum(a in row for row in rows) for a in every]
    average = [sum(seen[a][c] for a in every) / sum(counts) for c in every]
    z = [
        [(seen[a][c] - counts[a] * average[c]) / sqrt(counts[a]) if a != c else 0 for c in every]
        for a in every
    ]
    scales = [(sum(z[a][c] ** 2 for a in every) + 1e-12) ** -0.25 for c in every]
    for a in every:
        scaled = [z[a][c] * scales[c] for c in every]
        faint = counts[a] * sum((0.1 * average[c] * scales[c]) ** 2 for c in every)
        length = sqrt(sum(value**2 for value in scaled) + faint)
        z[a] = [value / length if length else 0 for value in scaled]
    return z


def lengths(rows, cosines):
    m = len(cosines)
    counts = [sum(a in row for row in rows) for a in range(m)]
    rare = min(3, sum(count**2 for count in counts) / sum(counts) / 10)
    accompanied = [sum(a in row and len(row) > 1 for row in rows) for a in range(m)]
    trust = [n**2 / (n**2 + rare**2) for n in accompanied]
    discount = 0.9 * m**2 / (m**2 + 20**2)
    s = [1.0] * m
    for _ in range(8):
        crowds = [
            (0.45**12 + sum((max(cosines[a][b], 0.1) * trust[b] * s[b]) ** 12 for b in range(m) if b != a))
            ** (1 / 12)
            for a in range(m)
        ]
        s = [sqrt(s[a] * crowds[a] ** -discount) for a in range(m)]
    length = [trust[a] * s[a] for a in range(m)]
    return [0.999 * value / max(length) if value else 0 for value in length]

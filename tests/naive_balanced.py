"""Balanced ICD as its page in the manual states it, on dense arrays. It imports nothing from the package.

It takes the exact themes, which the package has too for up to 32 items.
"""

import numpy as np


def best(values, count):
    """Which are positive and among the `count` largest. Ties at the cut fall below it."""
    cut = np.sort(values)[::-1][count] * (1 + 1e-6) if len(values) > count else 0
    return values > max(cut, 1e-12)


def top(values, count):
    """The largest, with the last repeated if there are too few."""
    values = sorted(values, reverse=True)[:count] or [0]
    return values + values[-1:] * (count - len(values))


def contexts(x, entries, column_entries):
    """Steps 1 to 3: the profiles and the themes."""
    n, sizes = x.sum(axis=0), x.sum(axis=1)
    meetings = x.T @ np.diag(1 / (sizes + sizes[sizes > 0].mean())) @ x
    np.fill_diagonal(meetings, 0)
    totals = meetings.sum(axis=0)
    average = totals / n.sum()
    z = meetings - np.outer(n, average)
    np.fill_diagonal(z, 0)
    scales = np.maximum((z**2 / n[:, None]).sum(axis=0), 1e-6 * average * totals + 1e-12) ** -0.25
    z *= scales
    faint = 0.1 * n * np.linalg.norm(average * scales)

    def to_length_1(rows):
        return rows / np.sqrt((rows**2).sum(axis=1) + faint**2 + 1e-12)[:, None]

    would_meet = np.outer(n, x.T @ (sizes - 1)) >= n.sum()
    profiles = z * ((meetings > 0) | would_meet)
    profiles = to_length_1(np.array([row * best(abs(row), entries) for row in profiles]))
    profiles = profiles.astype(np.float32).astype(float)
    return np.array([column * best(abs(column), column_entries) for column in profiles.T]).T, to_length_1(z)


def trust_and_customers(x, owners):
    shared = np.zeros((x.shape[1],) * 2)
    if owners is not None:
        rows = [x[np.equal(owners, owner)] for owner in set(owners)]
        x = np.array([own.max(axis=0) for own in rows])
        regulars = x[[len(own) > 1 for own in rows]]
        n, sizes = regulars.sum(axis=0), regulars.sum(axis=1)
        expected = np.outer(n, n) * (sizes**2).sum() / max(sizes.sum(), 1) ** 2
        shared = np.maximum(regulars.T @ regulars - 1 - expected, 0) / np.sqrt(np.maximum(np.outer(n, n), 1))
    company, n = x[x.sum(axis=1) > 1].sum(axis=0), x.sum(axis=0)
    return company**2 / (company**2 + min(3, (n**2).sum() / n.sum() / 10) ** 2), shared


def graph(x, owners, entries, column_entries, candidates, links):
    """Steps 4 and 5: which pairs are linked, their scores, the themes and the trust."""
    profiles, themes = contexts(x, entries, column_entries)
    trust, customers = trust_and_customers(x, owners)
    context, others = profiles @ profiles.T, 1 - np.eye(len(trust))
    running = np.array([best(row, candidates) for row in (context + customers) * trust * others])

    def on_own_scale(scores):
        usual = np.array([np.mean(top(row[chosen], 5)) for row, chosen in zip(scores, running, strict=True)])
        usual = np.maximum(usual, 0) + 0.02
        return scores / np.sqrt(np.outer(usual, usual))

    sizes = x.T @ np.log(np.maximum(x.sum(axis=1), 1)) / x.sum(axis=0)
    scores = on_own_scale(context / (1.05 - context)) + 1.5 * on_own_scale(customers)
    scores += 0.7 * themes @ themes.T
    scores = (scores - 0.4 * abs(sizes[:, None] - sizes)) * np.outer(trust, trust)
    scores = np.where(running | running.T, scores, 0)
    scales = np.ones(len(trust))
    for _ in range(8):
        scales = np.sqrt(scales / (np.exp(scores / 0.3) * running @ scales + 1))
    scores = scores + 0.3 * np.log(np.outer(scales, scales))
    linked = np.array([best(row, links) for row in np.exp(scores) * running])
    return linked | linked.T, scores, themes, trust


def points(linked, scores, themes, trust, kernel):
    """Steps 6 and 7."""
    g = np.zeros(scores.shape)
    for item, (row, chosen) in enumerate(zip(scores, linked, strict=True)):
        first, *_, sixth = top(row[chosen], 6)
        g[item, chosen] = kernel((first - row[chosen]) / (first - sixth + 0.05))
    near = (g + g.T) / 2 + 1.5 * np.eye(len(g))
    smooth = themes + g / np.maximum(g.sum(axis=1, keepdims=True), 1) @ themes
    near *= np.sqrt(0.75) / np.linalg.norm(near, axis=1, keepdims=True)
    smooth *= np.sqrt(0.25) / np.maximum(np.linalg.norm(smooth, axis=1, keepdims=True), 0.5)
    return 0.999 * trust[:, None] * np.hstack([near, smooth])


def balanced_icd(x, iterations, kernel=lambda x: np.exp(-2 * x), owners=None, cuts=(192, 1000, 64, 16)):
    """`x` is the dense 0/1 table, and `owners` its customers."""
    linked, scores, themes, trust = graph(np.asarray(x, float), owners, *cuts)
    distances = np.ones(scores.shape)
    for _ in range(iterations):
        vectors = points(linked, scores - 0.04 * distances**2 / 2, themes, trust, kernel)
        distances = np.sqrt(2 - 2 * vectors @ vectors.T) * (1 - np.eye(len(vectors)))
    return distances

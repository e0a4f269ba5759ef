"""Clusters as a tree of names, in HTML. Each opens to its items. Every name is escaped."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from icdcore.analysis.clustering.clusters import UNCLUSTERED, Clusters
from icdcore.analysis.clustering.outline import Branch
from icdcore.analysis.clustering.stability import stability_word
from icdcore.common.errors import pluralise
from icdcore.figures.base import GREY, nth_colour

_STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
_UNDIVIDED = 8  # A cluster of up to this many items is listed without its subclusters.


def outline(clusters: Clusters, stability: Sequence[float] | None = None) -> str:
    """Items in no cluster share an entry at the end. Nothing is listed where the items show no pattern."""

    def entry(branch: Branch) -> str:
        tag = f"<em>{pluralise(branch.size, 'item')}</em>"
        if (number := branch.cluster) is None:
            heading = f"<strong>{escape(clusters.title(branch))}</strong>{tag}"
            return f"<li><p>{heading}</p><ul>{entries(branch.branches)}</ul></li>"
        if stability is not None:
            word = stability_word(stability[number])
            tag += f'<mark class="icd-{word}">{word} {stability[number]:.2f}</mark>'
        parts = clusters.subclusters[number] if branch.size > _UNDIVIDED else [clusters.members[number]]
        return _folded(clusters.title(branch), tag, clusters.best_known[number], parts, nth_colour(number))

    def entries(branches: list[Branch]) -> str:
        return "".join(entry(branch) for branch in branches if branch.size > 1)

    if not clusters.patterned:
        return ""
    alone = [names[0] for names in clusters.members if len(names) == 1] + clusters.unclustered
    rest = _folded(UNCLUSTERED, f"<em>{pluralise(len(alone), 'item')}</em>", alone, [alone], GREY)
    listed = entries(clusters.outline) + (rest if alone else "")
    return f'<ul class="icd-outline">{listed}</ul><style>{_STYLE}</style>'


def _folded(title: str, tag: str, examples: list[str], parts: Iterable[list[str]], colour: str) -> str:
    """`tag` is markup."""
    summary = f"<strong>{escape(title)}</strong>{tag}<span>{escape(', '.join(examples[:12]))}</span>"
    lines = "".join(f"<p>{''.join(map(_button, names))}</p>" for names in parts)
    return f'<li style="--own:{colour}"><details><summary>{summary}</summary>{lines}</details></li>'


def _button(name: str) -> str:
    return f'<button type="button" data-item="{escape(name)}"><bdi>{escape(name)}</bdi></button>'

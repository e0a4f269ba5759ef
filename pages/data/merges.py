"""Names that may be one item, each merged or undone on its own. Merges go by id, and so outlast renaming."""

from dataclasses import replace
from html import escape

from icdcore.common.errors import pluralise
from icdcore.reading import near_duplicates
from pages.server.cache import cached
from pages.state.workspace import Workspace
from pages.widgets import text

_MOST_LINES = 200


def show(workspace: Workspace) -> None:
    table = workspace.data.table
    text.heading("Possible misspellings")
    found = cached(("duplicates", workspace.data.key), lambda _: near_duplicates(table), "Comparing names")
    suggested = dict(
        zip(map(table.position, found["merge"]), map(table.position, found["keep"]), strict=True)
    )
    merged = {table.position(old): table.position(new) for old, new in workspace.filters.merges}
    if not (pairs := suggested | merged):
        text.caption("No two names are within a typing slip of each other.")
        return

    def clicked(words: str) -> None:
        action, _, which = words.partition(" ")
        chosen = {old: new for old, new in pairs.items() if which in ("all", str(old))}
        wanted = (
            merged | chosen if action == "merge" else {o: n for o, n in merged.items() if o not in chosen}
        )
        by_id = [(str(table.ids[old]), str(table.ids[new])) for old, new in wanted.items()]
        workspace.change(filters=replace(workspace.filters, merges=by_id))

    def line(old: int, new: int) -> str:
        """A merged pair keeps its place, so that a double click cannot reach the next pair or the undoing."""
        names = [f"“{escape(table.items[i])}” ({pluralise(int(table.counts[i]), 'row')})" for i in (old, new)]
        start = "<strong>Merged</strong>" if old in merged else _button(f"merge {old}", "Merge")
        end = _button(f"undo {old}", "Undo") * (old in merged)
        return f'<div class="icd-buttons">{start}<span>{names[0]} into {names[1]}</span>{end}</div>'

    shown = [pair for number, pair in enumerate(pairs.items()) if number < _MOST_LINES or pair[0] in merged]
    waiting = len(pairs) - len(merged)
    ends = _button("merge all", f"Merge all {waiting:,}") * (waiting > 1)
    ends += _button("undo all", f"Undo all {len(merged):,}") * (len(merged) > 1)
    lines = "".join(line(*pair) for pair in shown)
    text.clickable(
        "merges", f'<div class="icd-merges">{lines}</div><div class="icd-buttons">{ends}</div>', clicked
    )


def _button(action: str, words: str) -> str:
    return f'<button data-item="{action}">{words}</button>'

"""Links made with 7fc833b open the same view. Beside each is what that version made of it."""

import json
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

RELEASED = json.loads(Path(__file__).with_name("released_links.json").read_text("utf-8"))


@pytest.mark.parametrize("released", RELEASED, ids=lambda entry: entry["link"][:60])
def test_a_released_link_opens_the_same_view(open_page, released):
    link = urlsplit(released["link"])
    app, given = open_page("data"), parse_qs(link.query)
    store = app.session_state["store"]
    store.follow_link(given)
    app.switch_page(f"pages/{link.path[1:] or 'compare'}/page.py").run()
    assert not app.exception
    assert not [
        e.proto.body
        for e in app.get("html")
        if "The link gives" in e.proto.body or 'icd-error"' in e.proto.body
    ]

    workspace = app.screen.workspace
    # A choice that no control has read would be lost without a word.
    assert not store.unchecked & set(workspace.pages if workspace else given)
    if given.get("clusters.tab") not in (["map"], ["axioms"]):  # These lead to their new places.
        assert {key: store.choices.get(key) for key in given} == given
    if workspace:
        items = released["items"]
        assert items == (workspace.items if isinstance(items, list) else len(workspace.items))
        assert (workspace.table.row_count, store.get("item") or workspace.item().default) == (
            released["rows"],
            released["item"],
        )
        parameters = {measure: workspace.parameters(measure) for measure in workspace.measures}
        assert (
            json.loads(json.dumps(parameters, default=lambda shape: shape.heights)) == released["parameters"]
        )

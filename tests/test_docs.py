import re
from pathlib import Path

import pytest

import icdcore

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_the_examples_run(name, capsys):
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / name).read_text(), re.S)), {})
    assert "Pepsi" in capsys.readouterr().out


def test_the_table_of_measures_follows_the_registry():
    text = (ROOT / "docs" / "measures.md").read_text()
    for name, measure in icdcore.MEASURES.items():
        cells = re.split(r"(?<!\\)\|", re.search(rf"^\| `{name}` .*", text, re.M)[0])
        assert (cells[4].strip() != "no") == measure.metric
        assert all(f"`{parameter.name}`" in text for parameter in measure.parameters)


def test_every_public_name_exists_and_is_in_the_docs():
    text = "".join(page.read_text() for page in PAGES)
    assert [name for name in icdcore.__all__ if not (getattr(icdcore, name) and name in text)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#|/)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []

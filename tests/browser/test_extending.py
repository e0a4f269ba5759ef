"""The architecture page's three extensions, made in a copy of the project."""

import shutil

from tests.browser.driver import serving
from tests.manual import ROOT, blocks


def extend(project):
    page = ROOT / "docs" / "architecture.md"
    for block in blocks(page, "python"):
        (project / block.split()[1]).parent.mkdir(exist_ok=True)
        (project / block.split()[1]).write_text(block, "utf-8")
    for block in blocks(page, "diff"):
        file = project / block.split()[1]
        anchor, *added = (line[1:] for line in block.splitlines(keepends=True)[1:])
        file.write_text(file.read_text("utf-8").replace(anchor, "".join([anchor, *added])), "utf-8")


def test_a_measure_a_layout_and_a_page_each_take_a_file_and_an_entry(visit, tmp_path):
    project = tmp_path / "project"
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".venv", ".git", "tests", ".*_cache"))
    extend(project)
    with serving(environment={"PYTHONPATH": str(project)}) as server:
        user = visit("?measures=dice&measures=probe", server.url)
        user.upload("own.csv", "item,holders\ntea,1 2 3\njam,2 3\nbun,3\n").choose("item", "tea")
        assert user.card("dice") == [("jam", f"{1 - 4 / 5:.3f}"), ("bun", f"{1 - 2 / 4:.3f}")]
        assert b"Dice" in user.download("report.html")
        for page, tab in [("Items", "Explain a pair"), ("Clusters", "Two trees"), ("Rows", "Nearest rows")]:
            assert "Dice" in user.go(page).click(tab).text()
        assert "tea, jam, bun" in user.go("Best sellers").text()

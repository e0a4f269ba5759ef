"""The manual's examples run, and it keeps up with the product."""

import os
import re
import shutil
import subprocess
from dataclasses import fields
from pathlib import Path

import pytest
from typer.main import get_command

import icdcore
from icdcore.reading import LAYOUTS, Options
from tests.browser.driver import ICD
from tests.manual import PAGES, ROOT, blocks


def with_blocks(language, holding):
    """The architecture page's examples change the project, so they run on a copy, in the browser tests."""
    pages = [
        p for p in PAGES if p.name != "architecture.md" and any(holding in b for b in blocks(p, language))
    ]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def beside_baskets(tmp_path, monkeypatch):
    shutil.copy(ROOT / "data" / "supermarket.csv", tmp_path / "baskets.csv")
    for name, content in zip(
        ("till.csv", "products.csv"), icdcore.samples.superstore_files(0, 3000), strict=True
    ):
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)


@with_blocks("python", "")
def test_the_python_examples_run(page, beside_baskets, request, monkeypatch, capsys):
    code = "\n".join(blocks(page, "python"))
    if "download=True" in code:
        monkeypatch.setenv("ICD_CACHE", str(request.getfixturevalue("real_data") / "public"))
    exec(code, {})
    assert "print(result.neighbours" not in code or "Pepsi" in capsys.readouterr().out


@with_blocks("sh", "icd ")
def test_the_commands_run(page, beside_baskets):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    # The one that serves the dashboard never ends. The browser tests run it.
    commands = [line for line in lines if re.search(r"\bicd [a-z]+ ", line)]
    path = f"{Path(ICD).parent}{os.pathsep}{os.environ['PATH']}"
    assert commands
    for line in commands:
        done = subprocess.run(
            line, shell=True, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        written = re.search(r"(?:-o|>) (\S+)", line)
        assert done.returncode == 0, done.stderr
        assert Path(written[1]).stat().st_size if written else done.stdout, line


def test_every_option_on_the_command_line_page_exists():
    import typer

    from icdcore.cli.commands import COMMANDS

    app = typer.Typer()
    for name, command in COMMANDS.items():
        app.command(name)(command)
    options = [option for command in get_command(app).commands.values() for option in command.params]
    flags = {"--help", *(flag for option in options for flag in (*option.opts, *option.secondary_opts))}
    assert set(re.findall(r"--[a-z][a-z-]*", (ROOT / "docs" / "command-line.md").read_text("utf-8"))) <= flags


def test_the_table_of_measures_follows_the_registry():
    text = (ROOT / "docs" / "measures.md").read_text("utf-8")
    for name, measure in icdcore.MEASURES.items():
        cells = re.split(r"(?<!\\)\|", re.search(rf"^\| `{name}` .*", text, re.M)[0])
        assert (cells[4].strip() != "no") == measure.metric
        assert all(f"`{parameter.name}`" in text for parameter in measure.parameters)


def test_the_table_of_reading_options_follows_the_reader():
    text = (ROOT / "docs" / "reading.md").read_text("utf-8").partition("## Options")[2]
    for option in fields(Options):
        takers = [name for name, layout in LAYOUTS.items() if layout.takes(option.name)]
        assert f"| `{option.name}` | {'all' if takers == list(LAYOUTS) else ', '.join(takers)} |" in text


def test_every_public_name_exists_and_is_in_the_docs():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in icdcore.__all__ if not (getattr(icdcore, name) and name in text)] == []


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/(\S+\.md)\)", PAGES[0].read_text("utf-8"))) == {p.name for p in PAGES[1:]}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http|/)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]

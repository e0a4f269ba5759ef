"""What is declared is what is imported, and an installed copy does the main job."""

import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pandas as pd
import pytest

import icdcore
from tests.browser.driver import serving

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]


def test_the_requirements_are_the_libraries_imported():
    code = "\n".join(
        p.read_text("utf-8") for part in ("icdcore", "pages") for p in (ROOT / part).rglob("*.py")
    )
    lines = re.findall(r"^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?$)", code, re.M)
    modules = set(map("".join, lines)) - {"icdcore", "pages", *sys.stdlib_module_names}
    installed = packages_distributions()
    imported = {installed[module][0].lower().replace("_", "-") for module in modules}
    assert imported == set(re.findall(r"^[\w-]+", (ROOT / "requirements.txt").read_text().lower(), re.M))


def wheel_of(source):
    (source / "data" / "private.csv").write_text("secret\n")
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", source.parent, source], check=True)
    (wheel,) = source.parent.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.partition("/")[0].partition("-")[0] for name in names} == {"icdcore"}
    assert not any("private" in name for name in names)
    return wheel


def git_url_of(source):
    for step in "init", "add --all", "-c user.name=test -c user.email=test@example.invalid commit -m all":
        subprocess.run(["git", *step.split()], cwd=source, check=True, capture_output=True)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel_of, git_url_of])
def test_an_installed_copy_works_from_any_folder(visit, tmp_path, package):
    source, target = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".venv", ".git", "__pycache__", ".*_cache"))
    subprocess.run([*PIP, "install", "--no-deps", "--target", target, package(source)], check=True)
    shutil.rmtree(source)
    icd, environment = str(target / "bin" / "icd"), {"PYTHONPATH": str(target)}
    (tmp_path / "b.csv").write_text("a,b\na,b\na,c\nc\n")

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    home = run(sys.executable, "-c", "import icdcore.common.home as h; print(h.APP_FOLDER)")
    assert home.startswith(str(target))
    assert "4 rows" in run(icd, "inspect", "b.csv")
    assert '"c",0.75,1,0' in run(icd, "distances", "b.csv", "--measure", "jaccard")

    till, products = icdcore.samples.superstore_files(0, 2000)
    (tmp_path / "till.csv").write_bytes(till)
    (tmp_path / "products.csv").write_bytes(products)
    job = "neighbours till.csv --customer customer --item-data products.csv --within category -o near.csv"
    run(icd, *job.split())
    expected = icdcore.neighbours(icdcore.read(till).with_item_data(products), within="category").to_frame()
    assert pd.read_csv(tmp_path / "near.csv")["neighbour"].tolist() == expected["neighbour"].tolist()

    def command(port):
        return [icd, "--port", str(port), "--no-browser"]

    with serving(command=command, environment=environment) as server:
        assert visit("", server.url).card("probe")[0][0] == "Pepsi"
        assert "yogurt" in visit("items?data=superstore", server.url).text()
        assert "127.0.0.1" in server.log()

"""Data to start on: three samples made by the project, and public sets that download on request."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from icdcore.common.errors import require_choice
from icdcore.common.home import APP_FOLDER
from icdcore.common.progress import Progress, report
from icdcore.reading import read, read_groups
from icdcore.samples import downloads, publishers
from icdcore.samples.chain import superstore, superstore_files
from icdcore.samples.simulation import supermarket
from icdcore.table import Table

__all__ = [
    "DEFAULT",
    "SAMPLES",
    "Sample",
    "is_available",
    "load",
    "supermarket",
    "superstore",
    "superstore_files",
]

DEFAULT = "supermarket"


@dataclass(frozen=True)
class Sample:
    """`preset` holds the parameters that each measure opens with, and `focus` the item to open on."""

    name: str
    title: str
    description: str
    credit: str
    files: tuple[str, ...]
    build: Callable[..., Table] = field(repr=False)
    preset: dict[str, dict[str, Any]] = field(default_factory=dict)
    focus: str | None = None

    @property
    def public(self) -> bool:
        """Whether it has to be downloaded once."""
        return any(file in downloads.FILES for file in self.files)


def _baskets_with_groups(baskets: Path, groups: Path) -> Table:
    return read(baskets).with_groups(read_groups(groups))


def _slide_subset(retail: Path) -> Table:
    return read(retail).keep(min_count=1001).drop_empty_rows()


_RETAIL_CREDIT = "Tom Brijs, through the FIMI repository"
_ALL = (
    Sample(
        "supermarket",
        "Supermarket (simulated)",
        "4,000 simulated baskets of everyday products, with known departments and substitutes.",
        "Simulated by this project",
        ("supermarket.csv", "supermarket-groups.csv"),
        _baskets_with_groups,
        focus="Coke",
    ),
    Sample(
        "superstore",
        "Superstore (simulated)",
        "A simulated year of a whole catalogue, with customers, times, stores and a products file.",
        "Simulated by this project",
        (),
        superstore,
        focus="Meadow strawberry yogurt 150 g",
    ),
    Sample(
        "paper",
        "The paper's nine rows",
        "The worked example with items A to G, opened with the settings as published.",
        "Das and Mannila 2000, Context-Based Similarity Measures for Categorical Databases",
        ("paper.csv",),
        read,
        preset={"icd": {"sharpness": 1, "iterations": 10}},
    ),
    Sample(
        "groceries",
        "Groceries",
        "9,835 baskets of 169 kinds of product, from a month at one grocery.",
        "Hahsler, Hornik and Reutterer 2006; GPL-3, as part of arules",
        ("groceries.csv",),
        read,
        focus="whole milk",
    ),
    Sample(
        "retail",
        "Belgian retail",
        "88,162 baskets of 16,470 unnamed items.",
        _RETAIL_CREDIT,
        ("retail.dat",),
        read,
    ),
    Sample(
        "retail-slide",
        "Belgian retail, the slide's subset",
        "The 56 items in more than 1,000 baskets, and the 78,137 baskets that hold any of them.",
        _RETAIL_CREDIT,
        ("retail.dat",),
        _slide_subset,
    ),
    Sample(
        "msweb",
        "Microsoft web visits",
        "The 285 areas of microsoft.com that 32,711 visitors saw.",
        "Breese, Heckerman and Kadie 1998, UCI Machine Learning Repository; CC BY 4.0",
        ("anonymous-msweb.data",),
        publishers.msweb,
    ),
    Sample(
        "movietweetings",
        "MovieTweetings",
        "The 10,506 films that 16,554 viewers rated, with their genres.",
        "Dooms, De Pessemier and Martens 2013; MIT licence",
        ("movietweetings-ratings.dat", "movietweetings-movies.dat"),
        publishers.movietweetings,
    ),
    Sample(
        "mushrooms",
        "Mushrooms",
        "8,124 mushrooms in 22 categorical columns, each labelled edible (e) or poisonous (p).",
        "Schlimmer, UCI Machine Learning Repository; CC BY 4.0",
        ("mushrooms.csv",),
        partial(read, layout="categorical", label="type"),
        focus="odor=f",
    ),
    Sample(
        "votes",
        "Congressional votes",
        "16 votes of 435 members of the US Congress, each labelled with their party.",
        "Schlimmer, UCI Machine Learning Repository; CC BY 4.0",
        ("vote.arff",),
        partial(read, layout="categorical", label="Class"),
    ),
)
SAMPLES = {sample.name: sample for sample in _ALL}


def is_available(name: str) -> bool:
    """Whether the sample's files are on this machine."""
    require_choice("sample", name, SAMPLES)
    sample = SAMPLES[name]
    return not sample.public or all((downloads.cache_folder() / file).is_file() for file in sample.files)


def load(name: str, *, download: bool = False, progress: Progress | None = None) -> Table:
    """The sample as a table. The network is used only with `download`, for files not yet in the cache."""
    require_choice("sample", name, SAMPLES)
    sample = SAMPLES[name]
    paths: list[Path] = []
    for file in sample.files:
        report(progress, len(paths) / (len(sample.files) + 1), f"Fetching {file}")
        paths.append(downloads.fetch(file, download) if sample.public else APP_FOLDER / "data" / file)
    report(progress, len(paths) / (len(paths) + 1), f"Reading {sample.title}")
    return sample.build(*paths)

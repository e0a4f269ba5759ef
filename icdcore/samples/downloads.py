"""The public files: where each comes from, its checksum, and the folder that keeps it."""

import os
from dataclasses import dataclass
from pathlib import Path

from icdcore.common.errors import InputError

TIMEOUT_SECONDS = 8
_HOST = "https://raw.githubusercontent.com"
_BOOK = f"{_HOST}/stedy/Machine-Learning-with-R-datasets/ff933238d9c30da179b7e3ad4b6ca938d67efc53"
_FILMS = f"{_HOST}/RodolfoViana/MovieTweetings/004a80f1b271e900eea5a5e4b8b7ac6111db8095/snapshots/100K"


@dataclass(frozen=True)
class Remote:
    url: str
    sha256: str


FILES = {
    "groceries.csv": Remote(
        f"{_BOOK}/groceries.csv", "ff1be892fd6b9b57d1a7bc50de067798963dda607619645988b21789bf23ae3b"
    ),
    "mushrooms.csv": Remote(
        f"{_BOOK}/mushrooms.csv", "758f8af700c43b5dec249e83c97ecf239daf2f6fb8c0b9dd6a25fd47e7dd3311"
    ),
    "anonymous-msweb.data": Remote(
        f"{_HOST}/mhahsler/recommenderlab/c737fca94bc58652e750b03a3737ac7d9952f71b"
        "/Work/data/MSWeb/anonymous-msweb.data",
        "60fd5f438a55d2105ca0ff4142e748e2146486bde84c96d55dc98b37a8139cbd",
    ),
    "retail.dat": Remote(
        f"{_HOST}/DIYer22/dataMining/b51815cd7d3cd4de16477b1b70c3fec99e35cc13/retail2.dat",
        "d967431ba522e32f0fbb243f2ee113ecd4cb374cb0234c1b0858dae1d499a055",
    ),
    "movietweetings-ratings.dat": Remote(
        f"{_FILMS}/ratings.dat", "c0dd868c2632d10002ebc928ddc5345f33adeaa59eca52c2941c26a2c5e36fd6"
    ),
    "movietweetings-movies.dat": Remote(
        f"{_FILMS}/movies.dat", "e63fb84bc734e3c574f135634a40d3cbafab22b8f94f5fc0b80f80d1d2076efc"
    ),
    "vote.arff": Remote(
        f"{_HOST}/Waikato/weka-3.8/04804ccd6dff03534cbf3f2a71a35c73eef24fe8/wekadocs/data/vote.arff",
        "ee647a77207729d73d02cea20646afcd274fe9de95711cbf9909c903636cd65f",
    ),
}


def cache_folder() -> Path:
    if folder := os.environ.get("ICD_CACHE"):
        return Path(folder).expanduser()
    import pooch

    return Path(pooch.os_cache("icdcore"))


def fetch(file: str, download: bool) -> Path:
    """The checked copy in the cache. A sound copy is only read, so the cache may be read-only."""
    import pooch

    remote, path = FILES[file], cache_folder() / file
    if path.is_file() and pooch.file_hash(path) == remote.sha256:
        return path
    if not download:
        state = "is damaged in the cache" if path.exists() else "is not downloaded yet"
        raise InputError(f"The sample's file {file} {state}. Ask for the download (download=True).")
    import requests

    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
    try:
        pooch.retrieve(remote.url, remote.sha256, file, path.parent, downloader=downloader)
        path.chmod(0o644)  # It arrives private, but it is public data, and accounts may share the cache.
    except requests.RequestException as error:
        cause = "there is no network, or its server does not answer"
        if error.response is not None:
            cause = f"its server refused it ({error.response.status_code})"
        raise InputError(
            f"Could not download {file}: {cause}. "
            f"Try again later, or save {remote.url} under that name in the cache folder (ICD_CACHE)."
        ) from error
    except OSError as error:
        raise InputError(f"Could not save {file}. Set ICD_CACHE to a folder that can be written.") from error
    except ValueError as error:
        raise InputError(f"The download of {file} has the wrong checksum, so it was not kept.") from error
    return path

"""The files of the MOLAN repository (Sivaraman et al. 2020)."""

import gzip
import hashlib
import tarfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from bench.data.download import PublicFile


class Archive(PublicFile):
    """A repository's archive, checked by its content, since GitHub may compress it anew."""

    @property
    def address(self) -> str:
        return f"https://github.com/{self.repository}/archive/{self.commit}.tar.gz"

    def checksum_of(self, copy: Path) -> str:
        total = hashlib.sha256()
        for name, content in sorted(molecule_files(copy)):
            total.update(name.encode() + b"\0" + content)
        return total.hexdigest()


def molecule_files(archive: Path) -> Iterator[tuple[str, bytes]]:
    """The name and content of each molecule's file. Nothing is unpacked to the disk."""
    try:
        with tarfile.open(archive, "r:gz") as members:
            for member in members:
                path = PurePosixPath(member.name)
                wanted = path.parts[1:-1] == ("data", "MP_47K") and path.suffix == ".json"
                if wanted and member.isfile() and (file := members.extractfile(member)):
                    yield path.name, file.read()
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise ValueError(f"not a whole archive: {error}") from error


REPOSITORY = "argonne-lcf/molan"
COMMIT = "d99b1e1c5b46aa2fdf94867c1d16ee39800c6673"
_molan = partial(PublicFile, repository=REPOSITORY, commit=COMMIT)

MOLECULES = _molan(
    "the 47,382 melting points",
    path="data/vae_train.csv",
    checksum="1aff0f1c6533bb632c6d1d55bfda17d62d6a1226c88e289b17d9040079b579dc",
)
BUTINA_SPLITS = {
    "butina_0.6": _molan(
        "the Butina 0.6 split",
        path="data/Butina_0.6_testtrain.json",
        checksum="ce582181896c25dae4a93790d7f5a53f9af62457e26885a575b8d6a85ff08a12",
    ),
    "butina_0.4": _molan(
        "the Butina 0.4 split",
        path="data/Butina_0.4_testtrain.json",
        checksum="86543d67024324b4238a3accfb34aa23d4c7f689ad493c4c56c00ea2e6113e63",
    ),
}
WARD_CLUSTERS = _molan(
    "the published Ward clusters",
    path="data/Murtagh_Clusters.json",
    checksum="945c598074d0baa62d9448e1242d895949ce198928bd94f3e78d30b3791c72ba",
)
CLASSYFIRE = _molan(
    "the published ClassyFire classes",
    path="data/ClassyFire.csv",
    checksum="20a9f57eeee01cb1c329c6c9f0580c5355b042f64eb18ed36c042acbe91b0ec7",
)
DFT = Archive(
    "the published DFT calculations (56 MB or more)",
    REPOSITORY,
    COMMIT,
    f"{COMMIT}.tar.gz",
    "3152042d64a3bba266b8a15c0f440cd07506759b666bfb62f23ce33de48d92b8",
)
FILES = (MOLECULES, *BUTINA_SPLITS.values(), WARD_CLUSTERS, CLASSYFIRE, DFT)


def id_of(file_name: str) -> str:
    """`molecule_2020_Enamine.json` is the row `Enamine_2020`."""
    _, number, source = file_name.removesuffix(".json").split("_")
    return f"{source}_{number}"

"""The public files behind the solubility tasks."""

import hashlib
from pathlib import Path

from bench.data.download import PublicFile


class GitBlob(PublicFile):
    """A file that is known only by its hash in its repository's tree."""

    def checksum_of(self, copy: Path) -> str:
        content = copy.read_bytes()
        return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


_CONN = ("jonnyconn/solub_chal_code", "4fbbd5c7263535ae5a6da4a0ac8479eff7d8403b")
_GNIEWEK = ("pgniewko/solubility", "cc3edbf97f474151aa8e1cf3994b2c13a00ae461")
_SORKUN = ("mcsorkun/AqSolDB", "8e02b548fd9a78778ff89a5aa9a460d1a289cc3a")
_LOVRIC = ("mariolovric/solubility", "866b2c6ea44c742ec8d9d12a78a37ad392226da7")
_BURNS = ("JacksonBurns/fastprop_llompart", "90db0cb1daafde9fcbb52fecba979a78c91f2efe")

TEST_SETS = {
    "tight": PublicFile(
        "the tight set",
        *_CONN,
        "datasets/Tight_set.csv",
        "f9f23add1e00b7e205497c9bc84b28285e99d3ec82bfae856a25535b19823375",
    ),
    "loose": PublicFile(
        "the loose set",
        *_CONN,
        "datasets/Loose_set.csv",
        "7f55f245fb1fc47586952154c1ad74e2d7946493ad5383afd6a291f0d7dad377",
    ),
}
WORKBOOK = PublicFile(
    "the second challenge's workbook",
    *_GNIEWEK,
    "data/test/ci0c00701_si_001.xlsx",
    "b2a62658380caabf7cbd070dc01f5861687ba71023e26f9d022ab652925595f5",
)
FIRST_CHALLENGE = PublicFile(
    "the first challenge's solubilities",
    *_GNIEWEK,
    "data/raw/LGG.2008.JCIM.soldataswap.xls",
    "06b348373afe44f9a4141fc1faca2d7b8c15d6f3e4f3b2e0a1a8a3c43ff88582",
)
DLS_100 = PublicFile(
    "DLS-100",
    *_GNIEWEK,
    "data/raw/BOM.2017.JC.train-test.xlsx",
    "af46170f088c2c39ab20fd2a1be531e80349044211a27f785884b4e9d400e647",
)
LOVRIC = PublicFile(
    "Lovrić's solubilities",
    *_LOVRIC,
    "data/sol_targets.csv",
    "ee8b1fa6541c61665a83a5a532f4896967309879e1ab1742e1de8e6043f9260a",
)
RAEVSKY = PublicFile(
    "Raevsky's solubilities",
    *_SORKUN,
    "data/dataset-C.csv",
    "de54b2f73923c08cfdf61f9892394ccb5888ed99c98993601609068b84a1e077",
)
WANG = PublicFile(
    "Wang's solubilities",
    *_SORKUN,
    "data/dataset-H.csv",
    "e263186e2e4ef1bea21a01a0bf5bd4fbd5044a8205656f2a0e1fa3cd7c80bc96",
)
AQSOLDB = PublicFile(
    "AqSolDB",
    *_SORKUN,
    "results/data_curated.csv",
    "363a42a4e4ea8e6039758146d34efdd95cde2da81c665316cacc1869e0a805ed",
)
AQSOLDBC = PublicFile(
    "AqSolDBc",
    *_BURNS,
    "data/AqSolDBc.csv",
    "d41e512b43d66d838c8d3644df6ea99d37e0b60ee7705f0f1631da4d37011fc1",
)
OCHEM = PublicFile(
    "OChem's curated solubilities",
    *_BURNS,
    "data/OChem_Clean.csv",
    "7a80cd8e3cad5b1293129cf97236d013f5b52a13b628537c2db6fb416327712e",
)
FILES = (
    *TEST_SETS.values(),
    WORKBOOK,
    FIRST_CHALLENGE,
    DLS_100,
    LOVRIC,
    RAEVSKY,
    WANG,
    AQSOLDB,
    AQSOLDBC,
    OCHEM,
)
# Not among FILES: only the `_original` training sets need it.
ORIGINAL_TABLE = GitBlob(
    "the authors' table of training sets",
    *_CONN,
    "datasets/Training_sets.csv",
    "9b11895f224164b6375e0e1bfaa36e2788467eee",
)

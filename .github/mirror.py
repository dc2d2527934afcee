"""Download the public data into the folder given, laid out for BENCH_MIRROR."""

import shutil
import sys
from pathlib import Path

from bench.data.download import fetch
from bench.tasks.melting_point import sources as melting_point
from bench.tasks.solubility import sources as solubility

for file in (*solubility.FILES, *melting_point.FILES):
    copy = Path(sys.argv[1], file.repository, file.path)
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(fetch(file), copy)

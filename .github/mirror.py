"""Download the public data into the folder given, laid out for BENCH_MIRROR."""

import shutil
import sys
from pathlib import Path

from bench.data.download import fetch
from bench.tasks.public import public_files

for file in public_files():
    copy = Path(sys.argv[1], file.repository, file.path)
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(fetch(file), copy)

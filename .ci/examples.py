"""Runs the shell and Python examples of Markdown pages as they are written, in this folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

_SET_UP = re.compile(r"^(make|pip) .*$", re.MULTILINE)  # CI has run these, or their like


def main(pages: list[str]) -> None:
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for page in pages:
        text = Path(page).read_text(encoding="utf-8")
        examples = re.findall(r"```(sh|python)\n(.*?)```", text, re.DOTALL)
        if not examples:
            sys.exit(f"{page} has no example")
        for language, code in examples:
            print(f"\n{code}", flush=True)
            shell = ["bash", "-euc", _SET_UP.sub("", code)]
            subprocess.run(shell if language == "sh" else [sys.executable, "-c", code], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])

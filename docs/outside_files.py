"""An MkDocs hook that publishes the files which the docs link to outside their own folder."""

from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[1]


def on_files(files: Files, config: Any) -> Files:
    for pattern in ("CHANGELOG.md", "tasks/*/card.md", "conf/**/*.yaml"):
        for path in ROOT.glob(pattern):
            name = path.relative_to(ROOT).as_posix()
            files.append(File.generated(config, name, abs_src_path=str(path)))
    return files


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    if page.file.generated_by:
        return markdown.replace("](docs/", "](").replace("](../../docs/", "](../../")
    return markdown.replace("](../", "](")

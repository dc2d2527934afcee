"""What the site takes over from elsewhere: data cards, and the reports beside the results."""

import logging
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from markdown_it import MarkdownIt
from markupsafe import Markup
from pydantic import ValidationError

from bench.reports.folder import MANIFEST, PAGE, Manifest

log = logging.getLogger(__name__)
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def data_card(package: str) -> Markup:
    return Markup(_MARKDOWN.render((files(package) / "card.md").read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Report:
    manifest: Manifest
    folder: Path

    @property
    def address(self) -> str:
        return f"reports/{quote(self.folder.name)}/{PAGE}"

    def files(self) -> dict[str, bytes]:
        """Only what the report lists as its own is published, where it keeps such a list."""
        listed = self.manifest.files
        return {
            f"reports/{self.folder.name}/{name}": path.read_bytes()
            for path in self.folder.rglob("*")
            if path.is_file() and not path.is_symlink()
            if (name := path.relative_to(self.folder).as_posix()) in (PAGE, *listed) or not listed
        }


def reports_in(results: Path) -> list[Report]:
    reports = []
    for path in sorted(results.glob(f"reports/[!.]*/{MANIFEST}")):
        try:
            manifest = Manifest.model_validate_json(path.read_bytes())
            if manifest.finished and path.with_name(PAGE).exists():
                reports.append(Report(manifest, path.parent))
        except ValidationError:
            log.warning("Leaving out %s: this release cannot read its %s", path.parent, MANIFEST)
    return reports

"""Public files, fetched by pinned address and checksum into the cache.

`BENCH_MIRROR`, a folder or a base address that holds `OWNER/REPO/PATH`, replaces the public
addresses wholly.
"""

import logging
import os
import re
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from bench.errors import DataUnavailable
from bench.runtime.cache import cache_dir, digest, lock

SILENCE_SECONDS = 7.0  # a download that brings nothing for this long is given up
REST_SECONDS = 60.0  # and its host is left alone for this long, so that a sweep waits only once
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PublicFile:
    """A file in a GitHub repository."""

    title: str
    repository: str
    commit: str
    path: str
    checksum: str

    @property
    def address(self) -> str:
        return f"https://raw.githubusercontent.com/{self.repository}/{self.commit}/{self.path}"

    def checksum_of(self, copy: Path) -> str:
        """SHA-256 of the bytes. Raises ValueError for a copy that cannot be read."""
        import pooch

        return str(pooch.file_hash(str(copy)))


class _NoAnswer(OSError):
    """The host could not be reached, or fell silent."""


def fetch(file: PublicFile) -> Path:
    """The checked copy in the cache, which is fetched if it is absent or damaged."""
    copy = cache_dir() / "downloads" / file.checksum[:16] / Path(file.path).name
    with lock(copy):
        if copy.exists() and _is_sound(file, copy):
            return copy
        import pooch

        copy.unlink(missing_ok=True)
        pooch.get_logger().setLevel(logging.WARNING)
        # Checked in `_obtain`, because an archive's checksum is not that of its bytes.
        pooch.retrieve(
            _origin(file),
            known_hash=None,
            fname=copy.name,
            path=copy.parent,
            downloader=lambda origin, draft, _: _obtain(file, origin, Path(draft)),
        )
    return copy


def _is_sound(file: PublicFile, copy: Path) -> bool:
    try:
        return file.checksum_of(copy) == file.checksum
    except ValueError:
        return False


def _is_remote(origin: str) -> bool:
    return urlsplit(origin).scheme in ("http", "https")


def _shown(origin: str) -> str:
    """Without a mirror's password, since the cause of a failed run is recorded and published."""
    return re.sub(r"://[^/]*@", "://", origin)


def _origin(file: PublicFile) -> str:
    mirror = os.environ.get("BENCH_MIRROR", "")
    if not mirror:
        return file.address
    if _is_remote(mirror):
        return f"{mirror.rstrip('/')}/{file.repository}/{file.path}"
    folder = url2pathname(urlsplit(mirror).path) if mirror.startswith("file:") else mirror
    return str(Path(folder).expanduser().absolute() / file.repository / file.path)


def _obtain(file: PublicFile, origin: str, draft: Path) -> None:
    def unavailable(cause: str) -> DataUnavailable:
        return DataUnavailable(
            f"Cannot get {file.title} from {_shown(origin)}: {cause}. "
            f"Download {file.address} elsewhere, "
            f"save it as FOLDER/{file.repository}/{file.path}, and set BENCH_MIRROR=FOLDER."
        )

    if _is_remote(origin):
        import requests

        try:
            _download(origin, draft)
        except requests.HTTPError as error:
            # raise_for_status always attaches the response.
            raise unavailable(f"the server answered {error.response.status_code}") from None  # type: ignore[union-attr]
        except requests.RequestException as error:
            raise unavailable(f"the transfer failed ({type(error).__name__})") from None
        except _NoAnswer as error:
            raise unavailable(str(error)) from None
    elif Path(origin).is_file():
        shutil.copyfile(origin, draft)
    else:
        raise unavailable("there is no such file")
    if not _is_sound(file, draft):
        raise unavailable(
            f"its {draft.stat().st_size:,} bytes do not have the pinned checksum "
            "(a cut file, an error page or another version)"
        )


def _download(address: str, draft: Path) -> None:
    import pooch
    import requests

    # A file, since the runs of one sweep may be in several processes.
    marker = cache_dir() / "downloads" / f"silent-{digest(urlsplit(address).netloc)[:16]}"
    if marker.exists() and 0 <= (ago := time.time() - float(marker.stat().st_mtime)) < REST_SECONDS:
        raise _NoAnswer(
            f"the host did not answer, and is tried again in {REST_SECONDS - ago:.0f} s"
        )
    log.info("Downloading %s", _shown(address))
    downloader = pooch.HTTPDownloader(timeout=3 * SILENCE_SECONDS, chunk_size=4096)
    start = time.monotonic()
    try:
        _while_growing(draft, lambda: downloader(address, str(draft), None))
    except (_NoAnswer, requests.ConnectionError):
        if time.monotonic() - start > SILENCE_SECONDS / 4:  # a quick refusal is cheap to repeat
            marker.touch()
        raise


def _while_growing(draft: Path, transfer: Callable[[], None]) -> None:
    """Run `transfer`, giving up when `draft` stops growing.

    The timeout of requests would not do: it leaves out the name look-up, and starts anew for each
    of a host's addresses.
    """
    errors: list[Exception] = []

    def run() -> None:
        try:
            transfer()
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    size, grew_at = 0, time.monotonic()
    while thread.is_alive():
        if (now := draft.stat().st_size) > size:
            size, grew_at = now, time.monotonic()
        elif time.monotonic() - grew_at > SILENCE_SECONDS:
            raise _NoAnswer(f"nothing arrived for {SILENCE_SECONDS:g} s")
        thread.join(0.1)
    if errors:
        raise errors[0]

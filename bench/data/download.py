"""Public files, fetched by pinned address and checksum into the cache.

`BENCH_MIRROR`, a folder or a base address that holds `OWNER/REPO/PATH`, replaces the public
addresses wholly.
"""

import logging
import os
import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from bench.errors import DataUnavailable
from bench.runtime.cache import cache_dir, digest, lock

TIMEOUT_SECONDS = (15.0, 60.0)  # to connect, and between two pieces of data
PAUSE_SECONDS = (2.0, 4.0, 8.0, 16.0)  # before each new try, unless the server says how long
REST_SECONDS = 120.0  # a host that kept us waiting in vain is left alone, so a sweep waits once
_BUSY = {429, 500, 502, 503, 504}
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
    fault = _download(origin, draft) if _is_remote(origin) else _copy(Path(origin), draft)
    if not fault and not _is_sound(file, draft):
        fault = (
            f"its {draft.stat().st_size:,} bytes do not have the pinned checksum "
            "(a cut file, an error page or another version)"
        )
    if fault:
        raise DataUnavailable(
            f"Cannot get {file.title} from {_shown(origin)}: {fault}. "
            f"Download {file.address} elsewhere, "
            f"save it as FOLDER/{file.repository}/{file.path}, and set BENCH_MIRROR=FOLDER."
        )


def _copy(origin: Path, draft: Path) -> str:
    if not origin.is_file():
        return "there is no such file"
    shutil.copyfile(origin, draft)
    return ""


def _download(address: str, draft: Path) -> str:
    """Why it failed, or empty text."""
    # A file, since the runs of one sweep may be in several processes.
    marker = cache_dir() / "downloads" / f"resting-{digest(urlsplit(address).netloc)[:16]}"
    if marker.exists() and 0 <= (ago := time.time() - marker.stat().st_mtime) < REST_SECONDS:
        return f"the host failed just now, and is tried again in {REST_SECONDS - ago:.0f} s"
    log.info("Downloading %s", _shown(address))
    start = time.monotonic()
    for pause in (*PAUSE_SECONDS, None):
        fault, wait = _try_once(address, draft, pause)
        if pause is None or wait is None or wait > REST_SECONDS:
            break
        log.warning("Trying %s again in %g s: %s", _shown(address), wait, fault)
        time.sleep(wait)
    if fault and time.monotonic() - start >= TIMEOUT_SECONDS[0]:
        marker.touch()
    return fault


def _try_once(address: str, draft: Path, pause: float | None) -> tuple[str, float | None]:
    """The fault, and the seconds after which another try may do better.

    pooch's own retries would also repeat a 404, and do not read Retry-After.
    """
    import pooch
    import requests

    try:
        pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=2**16)(address, str(draft), None)
    except requests.RequestException as error:
        if error.response is None:
            cut = isinstance(error, requests.exceptions.ChunkedEncodingError)
            return f"the transfer failed ({type(error).__name__})", pause if cut else None
        status, asked = error.response.status_code, error.response.headers.get("Retry-After", "")
        wait = float(asked) if asked.isdecimal() else pause
        return f"the server answered {status}", wait if status in _BUSY else None
    return "", None

"""A compressed file, or a zip archive, that holds one table."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from bench.data.reading.grid import check_size
from bench.errors import InputError

ZIP = b"PK\x03\x04"
OPENERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
}
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
_NO_TABLES = ("readme", "license", "licence", ".")
_DAMAGE = (OSError, EOFError, RuntimeError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)
_BLOCK_BYTES = 1 << 24


def _read(stream: Any) -> bytes:
    data = io.BytesIO()
    with stream:
        while block := stream.read(_BLOCK_BYTES):
            data.write(block)
            check_size(data.tell())
    return data.getvalue()


def _only_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    tables = [
        member
        for member in archive.infolist()
        if not (
            member.is_dir() or PurePosixPath(member.filename.lower()).name.startswith(_NO_TABLES)
        )
    ]
    if len(tables) != 1:
        names = ", ".join(repr(member.filename) for member in tables[:10]) or "none"
        raise InputError(f"it must hold one table, and its files are: {names}. Unpack it first.")
    check_size(tables[0].file_size)
    return tables[0]


def unpack(data: bytes, name: str) -> tuple[bytes, str]:
    """The bytes and the name of the file inside. Any other file comes back as it is."""
    try:
        if data.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if _WORKBOOK_MEMBERS.isdisjoint(archive.namelist()):
                    member = _only_member(archive)
                    return _read(archive.open(member)), member.filename
        for magic, opener in OPENERS.items():
            if data.startswith(magic):
                return _read(opener(io.BytesIO(data))), PurePosixPath(name).stem
    except _DAMAGE as error:
        raise InputError(f"it is damaged, is cut short or has a password ({error}).") from None
    return data, name

"""A ZIP archive under a manifest of hashes, packed in just one way, so that each of its bytes can be checked."""

import hashlib
import io
import lzma
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any, Literal

from pydantic import ValidationError

from verifield.model.base import Record

MANIFEST, SEAL, SOURCE = "manifest.json", "manifest.sha256", "source"
LARGEST_MANIFEST = 256 * 1024 * 1024
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError, OverflowError)


class Manifest(Record):
    format_version: Literal[1] = 1
    document_id: str
    verifield_version: str
    files: dict[str, str]
    """Each one's SHA-256."""


@dataclass(frozen=True, slots=True)
class Verdict:
    manifest_hash: str | None
    files: int
    problems: list[str]


class _Stream(io.RawIOBase):
    """It can't seek, so `zipfile` writes the same bytes to a file as to a hash."""

    def __init__(self, take: Callable[[bytes], object]) -> None:
        self._take = take

    def write(self, content: Any) -> int:
        self._take(content)
        return len(content)


def write(parts: Iterable[tuple[str, bytes | Path]], about: Mapping[str, str], file: IO[bytes]) -> str:
    """Returns the manifest's hash."""
    with zipfile.ZipFile(_Stream(file.write), "w") as archive:
        files = {}
        for name, part in parts:
            with io.BytesIO(part) if isinstance(part, bytes) else part.open("rb") as content:
                files[name] = _pack(
                    archive, name, content, len(part) if isinstance(part, bytes) else part.stat().st_size
                )
        manifest = Manifest.model_validate({**about, "files": files}).model_dump_json(indent=2).encode()
        seal = _seal(manifest_hash := _pack(archive, MANIFEST, io.BytesIO(manifest), len(manifest)))
        _pack(archive, SEAL, io.BytesIO(seal), len(seal))
    return manifest_hash


def verify(file: IO[bytes], expected_hash: str | None = None) -> Verdict:
    """Unpacks nothing to disk, and nothing that is compressed, so a strange archive costs no more than its size."""
    size = file.seek(0, io.SEEK_END)
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if any(member.compress_type for member in members) or sum(m.compress_size for m in members) > size:
                return Verdict(None, 0, ["The archive was repacked. Verify the file as it was exported."])
            repacked = hashlib.sha256()
            with zipfile.ZipFile(_Stream(repacked.update), "w") as copy:
                hashes = {name: _repack(archive, name, copy) for name in dict.fromkeys(archive.namelist())}
            problems = [f"{name} is there twice." for name, count in Counter(archive.namelist()).items() if count > 1]
            problems += _differences(archive, hashes, expected_hash)
    except _DAMAGE:
        return Verdict(None, 0, ["It isn't a ZIP archive, or its list of files is damaged."])
    file.seek(0)
    whole = hashlib.sha256()
    shutil.copyfileobj(file, _Stream(whole.update))
    if not problems and whole.digest() != repacked.digest():
        problems.append("The archive's own headers were changed, though each file in it is as the manifest says.")
    return Verdict(hashes.get(MANIFEST), len(hashes), problems)


def _differences(archive: zipfile.ZipFile, hashes: Mapping[str, str | None], expected: str | None) -> Iterator[str]:
    if not (own := hashes.get(MANIFEST)) or archive.getinfo(MANIFEST).file_size > LARGEST_MANIFEST:
        yield f"{MANIFEST} {'was changed' if MANIFEST in hashes else 'is missing'}."
        return
    if expected and own != expected:
        yield f"{MANIFEST} isn't the one whose hash you kept."
    try:
        manifest = Manifest.model_validate_json(archive.read(MANIFEST))
    except ValidationError:
        yield f"{MANIFEST} was changed, or is from a later version of Verifield."
        return
    if hashes.get(SEAL) != hashlib.sha256(_seal(own)).hexdigest():
        yield f"{SEAL} doesn't match {MANIFEST}: one of them was changed."
    for name, listed in manifest.files.items():
        if hashes.get(name) != listed:
            yield f"{name} {'was changed' if name in hashes else 'is missing'}."
    yield from (f"{name} was added." for name in hashes if name not in manifest.files and name not in (MANIFEST, SEAL))
    sources = [listed for name, listed in manifest.files.items() if str(PurePosixPath(name).with_suffix("")) == SOURCE]
    if sources != [manifest.document_id]:
        yield "The source isn't the file that the document's id names."


def _repack(archive: zipfile.ZipFile, name: str, copy: zipfile.ZipFile) -> str | None:
    """None for a member that can't be read."""
    try:
        with archive.open(name) as content:
            return _pack(copy, name, content, archive.getinfo(name).file_size)
    except _DAMAGE:
        return None


def _pack(archive: zipfile.ZipFile, name: str, content: IO[bytes], size: int) -> str:
    """Uncompressed, since no two versions of zlib need agree."""
    info, sha = zipfile.ZipInfo(name), hashlib.sha256()
    info.create_system, info.external_attr, info.file_size = 3, 0o100600 << 16, size
    with archive.open(info, "w") as member:
        while chunk := content.read(1 << 20):
            sha.update(chunk)
            member.write(chunk)
    return sha.hexdigest()


def _seal(manifest_hash: str) -> bytes:
    """As `sha256sum --check` reads it."""
    return f"{manifest_hash}  {MANIFEST}\n".encode()

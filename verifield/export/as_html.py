"""The viewer, a result and the pictures of its pages, as one file that works offline.

The modules are the served ones. An import map gives each a `data:` URL, since a file can't import from beside itself.
"""

import hashlib
import html
import io
import json
import posixpath
import re
import shutil
from base64 import b64encode
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO

from PIL import Image

from verifield.model import result_lines
from verifield.model.page import Status
from verifield.model.result import Result
from verifield.review.queue import open_items
from verifield.spool import IN_MEMORY
from verifield.store import Store

VIEWER = Path(__file__).parent / "viewer"
EXACT_PAGES = 20
"""Later pages on which nothing needs review are compressed harder, with as many pixels."""

_LARGEST_WEBP = 16_383
_THREADS, _PICTURES_AT_ONCE = 4, 32
_START = "offline.js"
_IMPORT = re.compile(r'(?<= from ")\.[^"]+(?=";)')
_STYLESHEET = re.compile(r'<link rel="stylesheet" href="([^"]+)">')
_NOT_SHOWN: dict[str, Any] = {
    "pages": {"__all__": {"text_blocks": {"__all__": {"words"}}}},
    "citations": {"__all__": {"bounding_box"}},
    "rows": {"__all__": {"__all__": {"bounding_box"}}},
    "provenance": {"pages"},
}


def export(result: Result, store: Store, file: BinaryIO) -> None:
    with SpooledTemporaryFile(IN_MEMORY) as document:
        # No text can hold the hash of itself, so none can name the nonce.
        nonce = hashlib.sha256()
        for piece in _document(result):
            nonce.update(piece)
            document.write(piece.replace(b"<", rb"\u003c"))
        file.write(_head(result.source.name, nonce.hexdigest()[:32]).encode())
        file.write(b'\n<script type="application/json" id="document">')
        document.seek(0)
        shutil.copyfileobj(document, file)
    file.write(b"</script>\n")
    file.writelines(_pictures(result, store))
    file.write(b"</body></html>\n")


def _document(result: Result) -> Iterator[bytes]:
    items = sorted(((item.rank, item.to_bytes()) for item in open_items("", result)), key=itemgetter(0))
    yield b'{"queue":{"total":%d,"items":[' % len(items)
    yield from (b"," * bool(index) + item for index, (_, item) in enumerate(items))
    yield b']},"result":'
    yield from (line.strip() for line in result_lines.write(result, _NOT_SHOWN))
    yield b"}"


def _head(title: str, nonce: str) -> str:
    styles = "".join(_source(path) for path in _STYLESHEET.findall(_source("index.html")))
    modules: dict[str, str] = {}
    _gather(_START, modules)
    imports = {f"viewer/{path}": _data_url("text/javascript", text) for path, text in modules.items()}
    policy = f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src blob: data:"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)}</title>
<link rel="icon" href="{_data_url("image/svg+xml", _source("icon.svg"))}">
<style nonce="{nonce}">{styles}</style>
<script type="importmap" nonce="{nonce}">{json.dumps({"imports": imports})}</script>
</head><body><noscript>The viewer needs JavaScript.</noscript>
<script type="module" async nonce="{nonce}">import "viewer/{_START}";</script>"""


def _gather(path: str, modules: dict[str, str]) -> None:
    """Adds a module and those that it imports, each import renamed to its key in the import map."""

    def renamed(match: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[0]))
        _gather(imported, modules)
        return f"viewer/{imported}"

    if path not in modules:
        modules[path] = ""
        modules[path] = _IMPORT.sub(renamed, _source(path))


def _source(path: str) -> str:
    return (VIEWER / path).read_text(encoding="utf-8")


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{b64encode(text.encode()).decode()}"


def _pictures(result: Result, store: Store) -> Iterator[bytes]:
    keys = list(dict.fromkeys(page.image_key for page in result.pages if page.image_key))
    doubtful = (page for page in result.pages if any(block.status is Status.NEEDS_REVIEW for block in page.text_blocks))
    exact = {*keys[:EXACT_PAGES], *(page.image_key for page in doubtful)}

    def embedded(key: str) -> bytes:
        picture = Image.open(io.BytesIO(content := store.require(key)))
        media_type = picture.get_format_mimetype()
        if key not in exact and picture.format == "JPEG" and max(picture.size) <= _LARGEST_WEBP:
            picture.save(smaller := io.BytesIO(), "WEBP", quality=50, method=2)
            content, media_type = smaller.getvalue(), "image/webp"
        opening = f'<script type="text/plain" id="{html.escape(key)}" data-type="{media_type}">'
        return opening.encode() + b64encode(content) + b"</script>\n"

    with ThreadPoolExecutor(_THREADS) as pool:
        for start in range(0, len(keys), _PICTURES_AT_ONCE):
            yield from pool.map(embedded, keys[start : start + _PICTURES_AT_ONCE])

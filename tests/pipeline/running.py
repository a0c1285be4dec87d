"""Small documents, and the real command."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pymupdf

SAMPLES = Path(__file__).parents[2] / "samples"
COMMAND = [sys.executable, "-m", "verifield"]


def letter(path, *pages, scanned=False, **saving):
    """A PDF with one line of text on each page."""
    with pymupdf.open() as printed, pymupdf.open() as scans:
        for text in pages:
            page = printed.new_page(width=240, height=80)
            page.insert_text((20, 40), text)
            scans.new_page(width=240, height=80).insert_image(page.rect, pixmap=page.get_pixmap(dpi=200))
        path.parent.mkdir(parents=True, exist_ok=True)
        (scans if scanned else printed).save(path, **saving)
    return path


def run(*arguments, **environment):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)


def written(folder):
    return {path.stem: json.loads(path.read_bytes()) for path in folder.glob("*.json")}


def texts(result):
    return [block.text for block in result.blocks().values()]

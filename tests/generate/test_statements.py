import json
from decimal import Decimal
from itertools import combinations

import numpy as np
import pymupdf
import pytest

from benchmarks.generate import HELD_OUT, LAYOUTS, QUALITIES, dense, samples, statement
from benchmarks.generate.__main__ import main


def darkness(pdf):
    pixmap = pymupdf.open(stream=pdf)[0].get_pixmap(dpi=100, colorspace=pymupdf.csGRAY)
    return 255 - np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w)


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_truth_adds_up(name):
    data = statement(LAYOUTS[name], seed=2, rows=60).data
    rows = data["transactions"][:: -1 if LAYOUTS[name].newest_first else 1]
    balance = Decimal(data["openingBalance"])
    for row in rows:
        balance += Decimal(row["amount"])
        assert Decimal(row.get("balance", balance)) == balance
    assert (len(rows), balance) == (60, Decimal(data["closingBalance"]))
    assert [row["date"] for row in rows] == sorted(row["date"] for row in rows)


@pytest.mark.parametrize("embed_fonts", [False, True])
@pytest.mark.parametrize("name", LAYOUTS)
def test_the_truth_is_what_is_printed(name, embed_fonts):
    document = statement(LAYOUTS[name], rows=45, embed_fonts=embed_fonts)
    for page in pymupdf.open(stream=document.pdf):
        lines = [line["text"] for line in document.truth["lines"] if line["page"] == page.number + 1]
        assert "".join(page.get_text().split()) == "".join("".join(lines).split())
        assert {font[1] != "n/a" for font in page.get_fonts()} == {embed_fonts}


@pytest.mark.parametrize("layout", [*(LAYOUTS | HELD_OUT).values(), *map(dense, range(6))], ids=lambda each: each.bank)
def test_no_text_collides_or_leaves_the_page(layout):
    document = statement(layout, seed=1, pages=2)
    assert len(document.sheets) == 2
    for page in (1, 2):
        lines = [line for line in document.truth["lines"] if line["page"] == page and line["text"] != layout.stamp]
        assert all(0.02 < edge < 0.98 for line in lines for edge in line["box"])
        for a, b in combinations((line["box"] for line in lines), 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_dense_pages_have_about_160_blocks():
    assert 150 <= len(statement(dense(), pages=3).truth["lines"]) / 3 <= 180


@pytest.mark.parametrize("quality", QUALITIES)
def test_boxes_follow_a_scans_skew(quality):
    scan = statement(dense(1)).scanned(quality)
    assert pymupdf.open(stream=scan.pdf)[0].get_text() == ""
    ink = darkness(scan.pdf) > 70
    boxed = np.zeros_like(ink)
    for line in scan.truth["lines"]:
        x0, y0, x1, y1 = (np.array(line["box"]) * (ink.shape[::-1] * 2)).round().astype(int)
        boxed[y0:y1, x0:x1] = True
        assert ink[y0:y1, x0:x1].any()
    assert (ink & boxed).sum() > 0.85 * ink.sum()


def test_a_seed_decides_every_byte():
    first, again, other = (statement(dense(), seed, rows=5).scanned("fax").pdf for seed in (1, 1, 2))
    assert first == again != other


def test_the_command_writes_documents_with_their_truth(tmp_path):
    main([str(tmp_path), "--layout", "de-giro", "--count", "2", "--pages", "3"])
    assert [len(pymupdf.open(path)) for path in tmp_path.glob("*.pdf")] == [3, 3]
    assert json.loads((tmp_path / "de-giro-001.truth.json").read_text())["data"]["accountNumber"].startswith("DE")


def test_the_committed_samples_are_current():
    for name, document in samples.build().items():
        committed = (samples.FOLDER / f"{name}.pdf").read_bytes()
        assert json.loads((samples.FOLDER / f"{name}.truth.json").read_text()) == document.truth
        assert np.abs(darkness(committed).astype(int) - darkness(document.pdf)).max() < 40
        assert len(committed) < 400_000

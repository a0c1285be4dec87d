"""An embedded font's characters are checked against its glyphs."""

import string

import pymupdf
import pytest

from tests.pages.documents import (
    AMOUNT,
    AMOUNT_BOX,
    OCR_MARGIN,
    add_content,
    assert_at,
    embedded,
    engine,
    new_page,
    read,
    scan,
    texts,
    write,
)
from verifield.model.prepared import LayerLine
from verifield.ocr.glyphs import disprove

LINES = ["Opening balance", "-1,234.56", "Paid 7,890.00"]
NOTO = pymupdf.Font(script=pymupdf.mupdf.UCDN_SCRIPT_LATIN)
"""Unlike the standard fonts, by whose shapes many glyphs are proven without OCR."""
FONTS = pytest.mark.parametrize("font", [pymupdf.Font("tiro"), NOTO], ids=["Times", "Noto"])


def disproved(rendered, reader=None):
    page = rendered.page
    if page.need is None:
        return []
    return disprove(reader or engine(), page.need)


@FONTS
def test_an_honest_font_keeps_its_exact_text(prepare, font):
    rows = [
        string.ascii_lowercase,
        string.ascii_uppercase,
        "IBAN O0l1I 23456789 €£¥§°½²",
        string.punctuation,
        "Äßéñłő–—“”•Жбзαπ",
    ]
    lines, warnings = read(prepare(embedded(rows, font=font)))
    assert (texts(lines), warnings) == (rows, [])
    assert all(isinstance(line, LayerLine) for line in lines)


@FONTS
@pytest.mark.parametrize(
    "lies",
    [{"3": "8"}, {"5": "6", "6": "5"}, {"1": "7"}, {"1": "l"}, {"5": "S"}, {"-": "+"}, {"-": " "}, {"-": "~"},
     {"4": "\uf034"}, {"2": "Ж"}, {"6": "中"}, {"4": "44"}, {"3": "\0"}],
    ids=ascii,
)  # fmt: skip
def test_a_lie_about_a_few_glyphs_costs_only_their_line(prepare, font, lies):
    rendered = prepare(embedded(LINES, lies, font))
    lines, [warning] = read(rendered)
    assert texts(lines) == [LINES[0], LINES[2], LINES[1]]
    assert [isinstance(line, LayerLine) for line in lines] == [True, True, False]
    assert_at(lines[2].polygon, prepare(embedded(LINES, font=font)).page.lines[1].words[0], OCR_MARGIN)
    assert (warning.code, warning.needs_review) == ("wrong_text_layer", False)


@FONTS
@pytest.mark.parametrize(
    ("lies", "wrong"), [({",": "."}, [1, 2]), ({".": ","}, [1, 2]), ({"0": "O"}, [2]), ({"9": "0"}, [2])]
)
def test_look_alikes_are_told_apart(prepare, font, lies, wrong):
    assert disproved(prepare(embedded(LINES, lies, font))) == wrong


@pytest.mark.parametrize("how", ["scrambled", "unmapped"])
def test_a_page_without_a_true_map_is_read_by_ocr(prepare, how):
    lies = {letter: chr(ord(letter) + 3) for letter in "".join(LINES) if letter != " "}
    lines, _ = read(prepare(embedded(LINES, lies, NOTO, unmapped=how == "unmapped")))
    assert sorted(texts(lines)) == sorted(LINES)


def test_a_standard_font_does_not_vouch_for_its_to_unicode_map(prepare):
    page = new_page(text=AMOUNT)
    document = page.parent
    cmap = document.get_new_xref()
    document.update_object(cmap, "<<>>")
    document.update_stream(
        cmap, b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <31> <0039> endbfchar"
    )
    document.xref_set_key(page.get_fonts()[0][0], "ToUnicode", f"{cmap} 0 R")
    rendered = prepare(page)
    assert texts(rendered.page.lines) == ["9,234.56"]
    [line], _ = read(rendered)
    assert line.text == AMOUNT
    assert_at(line.polygon, AMOUNT_BOX, OCR_MARGIN)


def retypeset(shown, claimed, unit):
    """As an OCR program does it: a Type 3 font of the scan's own glyphs, each named for what it was taken to be."""
    page = new_page()
    document, font = page.parent, pymupdf.Font("helv")
    procedures, widths = [], []
    for letter in shown:
        glyph = new_page(20, 20)
        write(glyph, letter, 0, 16, 16)
        bits = scan(glyph, 288).convert("1", dither=0).tobytes().hex()
        widths.append(font.text_length(letter, 1) * unit)
        side, drop = 1.25 * unit, -0.25 * unit
        procedures.append(document.get_new_xref())
        document.update_object(procedures[-1], "<<>>")
        drawing = f"{widths[-1]} 0 0 {drop} {side} {unit} d1 {side} 0 0 {side} 0 {drop} cm"
        drawing += f" BI /IM true /W 80 /H 80 /F /AHx ID {bits}> EI"
        document.update_stream(procedures[-1], drawing.encode())
    names = [f"/uni{ord(letter):04X}.{index}" for index, letter in enumerate(claimed)]
    entries = " ".join(f"{name} {xref} 0 R" for name, xref in zip(names, procedures, strict=True))
    type3 = (
        f"<</Type/Font/Subtype/Type3/FontBBox[0 0 0 0]/FontMatrix[{1 / unit} 0 0 {1 / unit} 0 0]/CharProcs<<{entries}>>"
        f"/Encoding<</Differences[1 {' '.join(names)}]>>/FirstChar 1/LastChar {len(shown)}"
        f"/Widths[{' '.join(map(str, widths))}]>>"
    )
    document.xref_set_key(page.xref, "Resources", f"<</Font<</T {type3}>>>>")
    add_content(page, f"BT /T 12 Tf 50 140 Td <{bytes(range(1, len(shown) + 1)).hex()}> Tj ET")
    return page


@pytest.mark.parametrize("claimed", [AMOUNT, "1.Jl4.S6"])
def test_a_scan_retypeset_by_an_earlier_ocr(prepare, claimed):
    [line], _ = read(prepare(retypeset(AMOUNT, claimed, 1000)))
    assert (line.text, isinstance(line, LayerLine)) == (AMOUNT, claimed == AMOUNT)
    assert_at(line.polygon, AMOUNT_BOX, OCR_MARGIN)


def test_an_unmapped_pictogram_does_not_cost_its_line(prepare):
    lines, warnings = read(prepare(embedded(["✈ 555 0101"], {"✈": "\ufffd"}, pymupdf.Font("cjk"))))
    assert (texts(lines), warnings) == (["555 0101"], [])
    assert isinstance(lines[0], LayerLine)


class Counting:
    calls = 0

    def recognize(self, crops):
        self.calls += len(crops)
        return engine().recognize(crops)


def test_a_glyph_is_read_once_and_judged_alike_in_any_order(prepare):
    honest, lying = (prepare(embedded(LINES, lies, NOTO)) for lies in ({}, {"3": "8"}))
    first, second = Counting(), Counting()
    assert [disproved(honest, first), disproved(lying, first)] == [[], [1]]
    assert [disproved(lying, second), disproved(honest, second)] == [[1], []]
    calls = first.calls
    assert disproved(prepare(embedded(LINES[::-1], {"3": "8"}, NOTO)), first) == [1]
    assert first.calls == calls > 0

"""Markdown and the searchable PDF."""

import html
import re

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import verifield
from tests.export import results
from tests.layout.sheets import Sheet
from verifield.export import export
from verifield.model.errors import BadInput
from verifield.settings import Settings
from verifield.store import open_store

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_PIECES = [
    "# ",
    "- ",
    "1. ",
    "2) ",
    "> ",
    "---",
    "===",
    "|",
    "*a*",
    "_a_",
    "`",
    "~~a~~",
    "[a](b)",
    "![a](b)",
    "<b>",
    "&lt;",
    "\\",
    "a",
]


def rendered(result):
    return MARKDOWN.render(export(result, "md", None).decode())


@settings(max_examples=60)
@given(st.lists(st.sampled_from(_PIECES), min_size=1, max_size=4).map("".join).map(str.strip))
def test_markdown_shows_any_text_as_it_is(text):
    sheet = Sheet()
    sheet.put(50, 50, "Before")
    sheet.put(50, 62, text)
    page = rendered(results.concluded([sheet.page()])).partition("</h2>\n")[2]
    assert set(re.findall(r"<(\w+)", page)) == {"p", "br"}
    assert html.unescape(re.sub("<.*?>", "", page)) == f"Before\n{text}\n"


def test_markdown_has_tables_in_their_place_and_marks_doubts():
    page = rendered(results.without_data())
    assert page.index("Customer no") < page.index("<th>Betrag</th>") and page.count("Miete") == 1
    page = rendered(results.statement("a | <i>", doubtful=[("transactions", 0, "amount")]))
    assert "<td>a | &lt;i&gt;</td>" in page and "<td>-4.50 <strong>[?]</strong></td>" in page


@pytest.mark.parametrize("degrees", [0, 4, 90, 180, -90])
def test_each_word_of_the_pdf_lies_on_its_box(degrees):
    result = results.concluded([Sheet().lines((150, 400), "Total due today|1,234.50", "Grüße").page(degrees)])
    found = pymupdf.open(stream=export(result, "pdf", None))[0].get_text("words")
    words = [word for block in result.pages[0].text_blocks for word in block.words]
    assert [each[4] for each in found] == [word.text for word in words]
    for each, word in zip(found, words, strict=True):
        assert each[:4] == pytest.approx((word.x, word.y, word.right, word.bottom), abs=0.5)


def test_any_script_can_be_found():
    words = ["Привет", "λόγος", "東京都", "שלום", "مرحبا", "𠮷野家", "".join(map(chr, range(0x4E00, 0x4E00 + 300)))]
    sheet = Sheet()
    for index, word in enumerate(words):
        sheet.put(10, 50 + 30 * index, word, height=5)
    page = pymupdf.open(stream=export(results.concluded([sheet.page()]), "pdf", None))[0]
    assert page.get_text().split() == words
    assert set(page.get_pixmap(dpi=36).samples) == {255}


def test_only_the_final_text_is_searchable(tmp_path):
    with pymupdf.open() as source:
        page = source.new_page(width=300, height=100)
        page.insert_text((20, 30), "Total 5043.24")
        page.insert_text((20, 60), "whitened", color=(1, 1, 1))
        page.insert_text((150, 60), "invisible", render_mode=3)
        source.save(tmp_path / "a.pdf")
        looks = page.get_pixmap(colorspace="gray").samples
    result = verifield.extract(tmp_path / "a.pdf", type="none", processes=1)
    (block,) = result.pages[0].text_blocks
    block.text, block.words[1].text = "Total $643.24", "$643.24"
    page = pymupdf.open(stream=export(result, "pdf", open_store(Settings.load())))[0]
    assert page.get_text().split() == ["Total", "$643.24"]
    shown = page.get_pixmap(colorspace="gray").samples
    assert min(shown) < 100 and sum(abs(a - b) > 100 for a, b in zip(shown, looks, strict=True)) < 50


def test_a_failed_document_has_no_pdf():
    with pytest.raises(BadInput, match="failed has no pdf"):
        export(results.failure(), "pdf", None)

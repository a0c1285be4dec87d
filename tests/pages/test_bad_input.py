"""A file that can't be used gets its cause and a remedy, and a damaged one never passes quietly."""

import io
import re
import zipfile

import pillow_heif
import psutil
import pymupdf
import pytest

from tests.pages.documents import (
    add_content,
    all_pages,
    encoded,
    new_page,
    scan,
    stored,
    write,
)
from verifield.model.errors import BadInput
from verifield.pages import pdf
from verifield.pages.document import prepare_page

pillow_heif.register_heif_opener()


@pytest.fixture
def outcome(tmp_path, settings, capfd):
    """The code of the refusal, or else those of the warnings that need review."""

    def run(content, password=None, **limits):
        try:
            opened, pages = all_pages(stored(tmp_path, content), settings.model_copy(update=limits), password)
        except BadInput as error:
            assert re.fullmatch(r"[A-Z].+\. [A-Z].+\.", error.message), "a cause, then a remedy"
            return error.code
        finally:
            assert capfd.readouterr() == ("", "")
        warnings = opened.warnings + [warning for each in pages for warning in each.page.warnings]
        return sorted({warning.code for warning in warnings if warning.needs_review})

    return run


def statement(pages=3):
    document = pymupdf.open()
    for number in range(pages):
        write(
            document.new_page(width=200, height=100), "\n".join(f"Row {number} {row * 7919}" for row in range(4)), y=20
        )
    return document


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("a.pdf", content)
    return buffer.getvalue()


def test_empty_and_unsupported_files(outcome):
    assert outcome(b"") == "empty_file"
    assert outcome(b"<html>Please sign in</html>") == "unsupported_format"
    assert outcome(encoded(scan(), "GIF")) == "unsupported_format"
    assert outcome(zipped(statement().tobytes())) == "unsupported_format"
    assert outcome(b"%PDF-1.7\n") == "damaged_file"


def test_passwords(outcome):
    locked = statement().tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sésame", owner_pw="owner")
    assert outcome(locked) == "password_required"
    assert outcome(locked, "guess") == "wrong_password"
    assert outcome(locked, "sésame") == []
    restricted = statement().tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_128, owner_pw="owner", permissions=0)
    assert outcome(restricted) == outcome(restricted, "for another file") == []
    assert outcome(locked.replace(b"/Standard", b"/Adobe.PS")) == "unsupported_encryption"


def test_limits(outcome, monkeypatch):
    content, image = statement().tobytes(), scan()
    assert outcome(content, max_file_bytes=len(content), max_pages=3) == []
    assert outcome(content, max_file_bytes=len(content) - 1) == "file_too_large"
    assert outcome(content, max_pages=2) == "too_many_pages"
    assert outcome(encoded(image, "TIFF", save_all=True, append_images=[image]), max_pages=1) == "too_many_pages"
    assert outcome(encoded(image, "PNG"), max_image_pixels=100_000) == "image_too_large"
    page = new_page()
    page.insert_image(page.rect, stream=encoded(image, "PNG"))
    assert outcome(page, max_image_pixels=100_000) == "image_too_large"
    monkeypatch.setattr(pdf, "MAX_CONTENT_BYTES", 50)
    assert outcome(content) == "page_too_complex"


@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("NeedsRendering", "true", "xfa_form"),
        ("AcroForm", "<</XFA[(template)(<xdp/>)]/Fields[]>>", "xfa_form"),
        ("Collection", "<</View/D>>", "pdf_portfolio"),
    ],
)
def test_files_whose_page_only_asks_for_another_viewer(outcome, key, value, code):
    page = new_page(text="Please wait...")
    page.parent.xref_set_key(page.parent.pdf_catalog(), key, value)
    assert outcome(page) == code


@pytest.mark.parametrize("share", [0.02, 0.5, 0.95])
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP", "HEIF"])
def test_a_truncated_image_is_refused(outcome, kind, share):
    content = encoded(scan(statement()[0], 100), kind)
    assert outcome(content[: max(16, int(len(content) * share))]) == "damaged_file"


@pytest.mark.parametrize("compression", ["raw", "group4", "tiff_lzw"])
def test_a_tiff_cut_anywhere_is_refused(outcome, compression):
    first, *others = (scan(page, 72).convert("1", dither=0) for page in statement())
    content = encoded(first, "TIFF", save_all=True, append_images=others, compression=compression)
    assert outcome(content) == []
    assert {str(outcome(content[:end])) for end in range(8, len(content) - 32, len(content) // 40)} == {"damaged_file"}


@pytest.mark.parametrize("options", [{}, {"deflate": True, "use_objstms": True}])
def test_a_pdf_cut_anywhere_is_refused_or_needs_review(outcome, options):
    content = statement().tobytes(**options)
    assert all(outcome(content[:end]) for end in range(20, len(content) - 8, len(content) // 25))


def test_a_pdf_cut_within_a_later_change_needs_review(outcome):
    assert outcome(statement().tobytes() + b"4 0 obj\n<</Type/Page/Conte") == ["damaged_file"]


def test_harmless_faults_pass(outcome):
    content = statement().tobytes()
    assert outcome(b"Content-Type: application/pdf\r\n\r\n" + content) == []
    assert outcome(content + b"\0" * 3000 + b"<html></html>") == []
    assert outcome(re.sub(rb"startxref\n\d+", b"startxref\n7", content)) == []
    assert outcome(content.removesuffix(b"%%EOF\n")) == []


@pytest.mark.parametrize("loss", ["page", "count", "content", "packed content", "image", "half an image", "font"])
def test_a_pdf_with_parts_missing_never_passes(outcome, loss):
    document = statement()
    page = document[1]
    [content] = page.get_contents()
    tree = int(document.xref_get_key(document.pdf_catalog(), "Pages")[1].split()[0])
    jpeg = encoded(scan(page), "JPEG")
    if loss == "page":
        document.xref_set_key(tree, "Kids", f"[{document[0].xref} 0 R 999 0 R {document[2].xref} 0 R]")
    elif loss == "count":
        document.xref_set_key(tree, "Kids", f"[{document[0].xref} 0 R {document[2].xref} 0 R]")
    elif loss == "content":
        document.xref_set_key(page.xref, "Contents", "999 0 R")
    elif loss == "packed content":
        document.update_stream(content, document.xref_stream_raw(content)[:60], compress=False)
        document.xref_set_key(content, "Filter", "/FlateDecode")
    elif loss == "image":
        add_content(page, "q 100 0 0 100 0 0 cm /Lost Do Q")
    elif loss == "font":
        document.xref_set_key(page.xref, "Resources", "<</Font<</helv 999 0 R>>>>")
    else:
        document.xref_set_key(page.xref, "Contents", "null")
        image = page.insert_image(page.rect, stream=jpeg, keep_proportion=False)
        document.update_stream(image, jpeg[: len(jpeg) // 2], compress=False)
        document.xref_set_key(image, "Filter", "/DCTDecode")
    assert outcome(document.tobytes()) in ("damaged_file", ["damaged_file"], ["damaged_page"])


def test_a_page_count_that_is_too_low_loses_no_page(tmp_path, settings):
    opened, pages = all_pages(stored(tmp_path, statement().tobytes().replace(b"/Count 3", b"/Count 2")), settings)
    assert len(pages) == 3 or opened.warnings[0].needs_review


def test_memory_is_level_and_a_page_is_the_same_whenever_it_is_prepared(tmp_path, settings, monkeypatch):
    monkeypatch.setattr(pdf, "_KEPT_BYTES", 4_000_000)
    monkeypatch.setattr(pdf, "_KEPT_PAGES", 50)
    document = pymupdf.open()
    for number in range(70):
        page = document.new_page(width=300 + number, height=400 - number)
        page.insert_image((0, 100, 300, 300), stream=encoded(scan().resize((1200 + number, 800)), "JPEG"))
        write(page, f"Page {number}")
    path = stored(tmp_path, document.tobytes())
    last = prepare_page(path, 70, None, settings)
    used = []
    for number in range(1, 71):
        rendered = prepare_page(path, number, None, settings)
        used.append(psutil.Process().memory_info().rss)
    assert rendered == last
    assert max(used[40:]) - max(used[:15]) < 25_000_000

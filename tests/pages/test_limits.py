"""Each limit on a page, just below and just above."""

import io

import pytest
from PIL import Image, ImageFile, TiffImagePlugin

from tests.pages.documents import all_pages, encoded, new_page, scan, stored, write
from verifield.model.errors import BadInput
from verifield.pages import crowding, images, pdf, picture, resolution
from verifield.pages.document import prepare_page


@pytest.fixture
def refusal(tmp_path, settings):
    """Its message, or None."""

    def run(content, **limits):
        try:
            all_pages(stored(tmp_path, content), settings.model_copy(update=limits))
        except BadInput as error:
            return error.message
        return None

    return run


def in_a_pdf(content):
    page = new_page()
    page.insert_image(page.rect, stream=content)
    return page


@pytest.mark.parametrize("rotation", [0, 90])
def test_words_side_by_side(refusal, rotation):
    def row(words):
        page = new_page(7000, 100)
        write(page, "12.50   " * words, x=10, size=6)
        page.set_rotation(rotation)
        return page

    assert refusal(row(300)) is None
    assert "more than 300 words side by side" in refusal(row(301))


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_long_column_is_no_row(refusal, rotation):
    page = new_page(100, 4000)
    write(page, "12.50\n" * 310, size=8)
    page.set_rotation(rotation)
    assert refusal(page) is None


@pytest.mark.parametrize(("module", "name", "limit"), [(crowding, "MAX_WORDS", 3), (pdf, "MAX_GLYPHS", 14)])
def test_words_and_characters_on_a_page(refusal, monkeypatch, module, name, limit):
    monkeypatch.setattr(module, name, limit)
    assert refusal(new_page(text="Total due 1.50")) is None
    assert f"more than {limit} " in refusal(new_page(text="Total due $ 1.50"))


@pytest.mark.parametrize(
    ("kind", "options", "share", "wrap"),
    [
        ("PNG", {}, 1, bytes),
        ("JPEG", {}, 1, bytes),
        ("JPEG", {}, 1, in_a_pdf),
        ("JPEG", {"progressive": True}, 0.5, bytes),
        ("JPEG", {"progressive": True}, 0.5, in_a_pdf),
        ("JPEG2000", {}, 1 / 3, in_a_pdf),
        ("TIFF", {"compression": "tiff_lzw"}, 1, bytes),
        ("TIFF", {"compression": "tiff_lzw", "strip_size": 2**30}, 0.5, bytes),
        ("WEBP", {}, 0.3, bytes),
    ],
)
def test_a_costly_format_gets_a_share_of_the_pixels(refusal, kind, options, share, wrap):
    content, limit = encoded(Image.new("RGB", (600, 400), "pink"), kind, **options), round(240_000 / share)
    assert refusal(wrap(content), max_image_pixels=limit) is None
    assert "600 × 400 pixels, over the limit" in refusal(wrap(content), max_image_pixels=limit - 1)


def test_the_side_of_an_image(refusal):
    assert refusal(encoded(Image.new("L", (picture.LONGEST_IMAGE, 1)), "PNG")) is None
    assert "200,000 a side" in refusal(encoded(Image.new("L", (picture.LONGEST_IMAGE + 1, 1)), "PNG"))


def test_a_file_that_its_decoder_holds_whole(refusal, monkeypatch):
    content = encoded(scan(), "WEBP")
    monkeypatch.setattr(images, "LARGEST_LOADED_WHOLE", len(content))
    assert refusal(content) is None
    assert "at most" in refusal(content + b"\0")


def test_what_follows_a_photo_in_its_file_is_left_behind(tmp_path, settings, monkeypatch):
    photo = encoded(Image.new("L", (600, 400), 200), "JPEG")
    for module in images, resolution:
        monkeypatch.setattr(module, "LARGEST_KEPT_JPEG", len(photo))
    for wrap in bytes, in_a_pdf:
        _, [kept] = all_pages(stored(tmp_path, wrap(photo)), settings)
        _, [cleaned] = all_pages(stored(tmp_path, wrap(photo + b"video" * 100)), settings)
        assert kept.image == photo and b"video" not in cleaned.image


def frames(count, kind):
    first, *others = (Image.new("L", (20, 20), 4 * number) for number in range(count))
    return encoded(first, kind, save_all=True, append_images=others, lossless=True)


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_the_frames_of_an_animation(refusal, kind):
    assert refusal(frames(50, kind)) is None
    assert "more than 50 frames" in refusal(frames(51, kind))


def test_an_animation_is_not_decoded_before_its_size_is_checked(refusal, monkeypatch):
    content = frames(3, "PNG")
    monkeypatch.delattr(ImageFile.ImageFile, "load")
    monkeypatch.delattr(Image.Image, "load")
    assert "over the limit" in refusal(content, max_image_pixels=399)


def test_a_late_page_of_a_tiff_is_reached_without_the_earlier_ones(tmp_path, settings, monkeypatch):
    path, loads = stored(tmp_path, frames(60, "TIFF")), []
    prepare_page(path, 59, None, settings)
    load = TiffImagePlugin.ImageFileDirectory_v2.load
    monkeypatch.setattr(TiffImagePlugin.ImageFileDirectory_v2, "load", lambda *given: loads.append(load(*given)))
    rendered = prepare_page(path, 60, None, settings)
    assert Image.open(io.BytesIO(rendered.image)).getpixel((5, 5)) == 4 * 59
    assert len(loads) < 10


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_a_page_of_a_tiff_is_the_same_whatever_was_prepared_before(tmp_path, settings, compression):
    path, image = tmp_path / "mixed.tif", scan()
    pages = [
        ("L", {}),
        ("RGB", {"dpi": (200, 200), "tiffinfo": {274: 6}}),
        ("1", {}),
        ("P", {"dpi": (300, 300)}),
        ("L", {}),
    ]
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as file:
        for mode, options in pages:
            image.convert(mode).save(file, "TIFF", compression=compression, **options)
            file.newFrame()
    alone = {
        number: prepare_page(stored(tmp_path, path.read_bytes()), number, None, settings) for number in range(1, 6)
    }
    for number in 2, 2, 3, 4, 5, 5, 1, 4, 3, 2, 5:
        assert prepare_page(path, number, None, settings) == alone[number]

"""Whatever its pixels, a page comes out as a viewer shows it."""

import numpy as np
import pillow_heif
import pymupdf
import pytest
from PIL import Image, ImageOps

from tests.pages.documents import (
    AMOUNT,
    AMOUNT_BOX,
    OCR_MARGIN,
    all_pages,
    assert_at,
    encoded,
    ink_box,
    new_page,
    read,
    scan,
    stored,
    texts,
    write,
)
from verifield.model.geometry import Box
from verifield.ocr.pixels import decode_image

pillow_heif.register_heif_opener()


def transparent(image, mode):
    """Black everywhere, with the text in the alpha channel."""
    return Image.merge("LA", [Image.new("L", image.size), ImageOps.invert(image)]).convert(mode)


def deep(image, white):
    return Image.fromarray((np.asarray(image) * (white / 255)).astype(np.uint16))


DPI = {"dpi": (200, 200)}
VARIANTS = {
    "CMYK JPEG": lambda image: encoded(image.convert("CMYK"), "JPEG", **DPI),
    "CMYK TIFF": lambda image: encoded(image.convert("CMYK"), "TIFF", **DPI),
    "16-bit PNG": lambda image: encoded(deep(image, 65535), "PNG", **DPI),
    "12 bits in a 16-bit TIFF": lambda image: encoded(deep(image, 4095), "TIFF", **DPI),
    "transparent PNG": lambda image: encoded(transparent(image, "RGBA"), "PNG", **DPI),
    "transparent grey PNG": lambda image: encoded(transparent(image, "LA"), "PNG", **DPI),
    "transparent palette": lambda image: encoded(transparent(image, "RGBA").quantize(), "PNG", **DPI),
    "bilevel TIFF": lambda image: encoded(image.convert("1", dither=0), "TIFF", compression="group4", **DPI),
    "progressive JPEG": lambda image: encoded(image, "JPEG", progressive=True, **DPI),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_pixel_formats(prepare, variant):
    rendered = prepare(VARIANTS[variant](scan()))
    assert_at(ink_box(rendered), AMOUNT_BOX)
    assert rendered.extension == ("png" if "bilevel" in variant else "jpg")
    [line], _ = read(rendered)
    assert line.text == AMOUNT
    assert_at(line.polygon, AMOUNT_BOX, OCR_MARGIN)


def test_heic_from_a_phone_held_upright(prepare):
    exif = Image.Exif()
    exif[0x0112] = 6
    image = scan(dpi=144).convert("RGB").transpose(Image.Transpose.ROTATE_90)
    rendered = prepare(encoded(image, "HEIF", exif=exif.tobytes(), quality=80))
    assert (rendered.page.width, rendered.page.height) == (600, 400)
    [line], _ = read(rendered)
    assert line.text == AMOUNT
    assert_at(line.polygon, Box(102.4, 103, 90.6, 20.4), 8)


def test_a_tiff_has_a_page_for_each_frame(tmp_path, settings):
    first, second = scan(), scan(new_page(200, 300, "987.00"))
    path = stored(tmp_path, encoded(first, "TIFF", save_all=True, append_images=[second], **DPI))
    opened, pages = all_pages(path, settings)
    assert opened.media_type == "image/tiff"
    assert [(round(each.page.width), texts(read(each)[0])) for each in pages] == [(300, [AMOUNT]), (200, ["987.00"])]


def test_a_photo_with_a_preview_is_one_page(tmp_path, settings):
    content = encoded(scan().convert("RGB"), "MPO", save_all=True, append_images=[scan(dpi=20).convert("RGB")], **DPI)
    _, [rendered] = all_pages(stored(tmp_path, content), settings)
    assert_at(ink_box(rendered), AMOUNT_BOX)


def test_a_huge_image_is_scaled_down_with_its_size_in_points_kept(prepare):
    rendered = prepare(encoded(scan(dpi=2000).convert("1", dither=0), "PNG", dpi=(2000, 2000)))
    assert decode_image(rendered.image).shape[1] == 3500
    assert_at(ink_box(rendered), AMOUNT_BOX)


def scanned_pdf(stream):
    page = new_page()
    page.insert_image(page.rect, stream=stream, keep_proportion=False)
    return page


def test_a_jpeg_scan_is_neither_resampled_nor_encoded_again(prepare):
    jpeg = encoded(scan(), "JPEG")
    assert prepare(jpeg).image == jpeg
    rendered = prepare(scanned_pdf(jpeg))
    assert (rendered.image, rendered.page.need.regions) == (jpeg, None)


def test_a_lossless_scan_keeps_its_pixels(prepare):
    image = scan(dpi=300).convert("1", dither=0)
    rendered = prepare(scanned_pdf(encoded(image, "PNG")))
    assert np.array_equal(decode_image(rendered.image), np.asarray(image.convert("L")))


@pytest.mark.parametrize("change", ["patch", "redaction note", "turn", "inverted"])
def test_a_jpeg_scan_that_the_page_alters_is_drawn(prepare, change):
    jpeg = encoded(scan(), "JPEG")
    page = scanned_pdf(jpeg)
    if change == "patch":
        page.draw_rect((45, 45, 70, 65), color=None, fill=(1, 1, 1))
    elif change == "redaction note":
        page.add_rect_annot((45, 45, 100, 65))
    elif change == "turn":
        page.set_rotation(180)
    else:
        page.parent.xref_set_key(page.get_images()[0][0], "Decode", "[1 0]")
    rendered = prepare(page)
    assert abs(ink_box(rendered).x - AMOUNT_BOX.x) > 4


def test_colour_is_kept_only_where_there_is_some(prepare):
    page = new_page(text="Balance")
    assert decode_image(prepare(page).image).ndim == 2
    write(page, "12.00", x=200, color=(1, 0, 0))
    pixels = decode_image(prepare(page).image).astype(int)
    assert (pixels[..., 2] - pixels[..., 0]).max() > 150


def as_outlines(source):
    svg = pymupdf.open("svg", source.get_svg_image(text_as_path=True).encode())
    return pymupdf.open("pdf", svg.convert_to_pdf())


@pytest.mark.parametrize("text", [AMOUNT, "7"])
@pytest.mark.parametrize("kind", ["scan", "outlines"])
def test_ink_beside_the_layer_is_read_by_region(prepare, kind, text):
    source = new_page(text=text)
    page = new_page(600, 400)
    write(page, "Statement of account", y=300)
    if kind == "scan":
        page.insert_image(source.rect, stream=encoded(scan(source), "JPEG"))
    else:
        page.show_pdf_page(source.rect, as_outlines(source))
    rendered = prepare(page)
    [region] = rendered.page.need.regions
    assert region.bottom < 250
    lines, _ = read(rendered)
    assert texts(lines) == ["Statement of account", text]
    assert_at(lines[1].polygon, prepare(source).page.lines[0].words[0], OCR_MARGIN)


def test_a_page_of_outlines_is_read_whole(prepare):
    rendered = prepare(as_outlines(new_page(text=AMOUNT))[0])
    assert rendered.page.need.regions is None
    [line], _ = read(rendered)
    assert line.text == AMOUNT
    assert_at(line.polygon, AMOUNT_BOX, OCR_MARGIN)


def test_a_stamp_on_a_scan_does_not_hide_the_scan(prepare):
    page = scanned_pdf(encoded(scan(), "JPEG"))
    write(page, "Received 3 May", y=180)
    assert texts(read(prepare(page))[0]) == ["Received 3 May", AMOUNT]


def test_rules_fills_and_boxes_need_no_ocr(prepare):
    page = new_page(text=AMOUNT)
    page.draw_rect((10, 10, 290, 30), color=None, fill=(0.1, 0.2, 0.5))
    page.draw_rect((40, 40, 200, 70), radius=0.2)
    page.draw_rect((220, 50, 230, 60))
    page.draw_circle((250, 55), 5)
    page.draw_circle((270, 55), 2, fill=(0, 0, 0))
    page.draw_line((10, 80), (290, 80), dashes="[2 2] 0")
    page.draw_line((280, 90), (280, 190), dashes="[4 2] 0")
    for column in range(5):
        for row in range(4):
            page.draw_rect(pymupdf.Rect(20, 100, 40, 115) + (20 * column, 15 * row) * 2, width=0.5)
    for bar in range(20):
        page.draw_rect((150 + 4 * bar, 120, 151 + 4 * bar + bar % 2, 145), color=None, fill=(0, 0, 0))
    prepared = prepare(page).page
    assert prepared.need is None
    assert ((20, 115), (120, 115)) in prepared.rules
    assert ((40, 100), (40, 160)) in prepared.rules
    assert not [rule for rule in prepared.rules if 150 <= rule[0][0] <= 230 and rule[0][1] == 120]


def test_thin_rectangles_are_rules_and_white_lines_are_not(prepare):
    page = new_page(text=AMOUNT)
    page.draw_rect((20, 99.5, 150, 100.5), color=None, fill=(0, 0, 0))
    page.draw_rect((150, 99.5, 280, 100.5), color=None, fill=(0, 0, 0))
    page.draw_line((20, 150), (280, 150), color=(1, 1, 1))
    assert prepare(page).page.rules == [((20, 100), (280, 100))]


def test_a_blank_page_needs_no_ocr(prepare):
    prepared = prepare(new_page()).page
    assert (prepared.need, prepared.lines, prepared.warnings) == (None, [], [])

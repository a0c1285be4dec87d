"""Boxes are in points on the page as a viewer shows it."""

import math

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.pages.documents import (
    AMOUNT,
    AMOUNT_BOX,
    OCR_MARGIN,
    assert_at,
    encoded,
    ink_box,
    new_page,
    read,
    scan,
    texts,
    write,
)
from verifield.model.geometry import Box, text_angle
from verifield.ocr.pixels import decode_image
from verifield.pages.picture import MAX_PIXELS, MAX_SIDE, SLACK, capped_size


@pytest.mark.parametrize(
    ("rotation", "size", "box", "rule"),
    [
        (0, (200, 150), Box(31.2, 41.5, 45.3, 10.2), ((30, 90), (130, 90))),
        (90, (150, 200), Box(98.3, 31.2, 10.2, 45.3), ((60, 30), (60, 130))),
        (180, (200, 150), Box(123.5, 98.3, 45.3, 10.2), ((70, 60), (170, 60))),
        (270, (150, 200), Box(41.5, 123.5, 10.2, 45.3), ((90, 70), (90, 170))),
    ],
)
def test_rotate_with_a_crop_box(prepare, rotation, size, box, rule):
    page = new_page(text=AMOUNT)
    write(page, "cropped away", y=190)
    page.draw_line((50, 100), (150, 100), color=(0.7, 0.7, 0.7))
    page.set_cropbox(pymupdf.Rect(20, 10, 220, 160))
    page.set_rotation(rotation)
    rendered = prepare(page)
    [line] = rendered.page.lines
    assert (line.text, (rendered.page.width, rendered.page.height), rendered.page.hidden) == (AMOUNT, size, [])
    assert_at(line.words[0], box)
    assert_at(ink_box(rendered), box)
    assert text_angle([line.polygon]) % 360 == rotation
    assert rendered.page.rules == [rule]


def test_media_box_off_the_origin(prepare):
    page = new_page(text=AMOUNT)
    page.draw_line((50, 100), (150, 100))
    page.parent.xref_set_key(page.xref, "MediaBox", "[-100 40 300 230]")
    prepared = prepare(page).page
    assert (prepared.width, prepared.height, texts(prepared.lines)) == (400, 190, [AMOUNT])
    assert_at(prepared.lines[0].polygon, Box(151.2, 81.5, 45.3, 10.2))
    assert prepared.rules == [((150, 130), (250, 130))]


@pytest.mark.parametrize("rotation", [0, 90])
def test_user_unit(prepare, rotation):
    page = new_page(text=AMOUNT)
    page.draw_line((50, 100), (150, 100), color=(0.7, 0.7, 0.7))
    page.set_rotation(rotation)
    page.parent.xref_set_key(page.xref, "UserUnit", "2")
    rendered = prepare(page)
    assert sorted((rendered.page.width, rendered.page.height)) == [400, 600]
    assert_at(rendered.page.lines[0].polygon, ink_box(rendered))
    assert rendered.page.rules == [((200, 100), (200, 300)) if rotation else ((100, 200), (300, 200))]


def test_slanted_text_starts_at_its_own_top_left(prepare):
    page = new_page()
    write(page, "Paid in full", y=150, morph=(pymupdf.Point(50, 150), pymupdf.Matrix(30)))
    rendered = prepare(page)
    [line] = rendered.page.lines
    assert line.text == "Paid in full"
    assert text_angle([line.polygon]) == pytest.approx(-30, abs=0.1)
    assert math.dist(line.polygon[3], (50, 150)) < 1.5


@pytest.mark.parametrize(("side", "size"), [(14_000, 600), (30, 3)])
def test_very_large_and_very_small_pages(prepare, side, size):
    page = new_page(side, side)
    write(page, AMOUNT, side / 10, side / 2, size)
    rendered = prepare(page)
    assert texts(rendered.page.lines) == [AMOUNT]
    assert_at(rendered.page.lines[0].polygon, ink_box(rendered), size / 15)
    assert 1000**2 <= math.prod(decode_image(rendered.image).shape) <= MAX_PIXELS


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "stored_as"),
    [(3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270"), (2, "FLIP_LEFT_RIGHT"), (5, "TRANSPOSE")],
)
def test_exif_orientation(prepare, kind, orientation, stored_as):
    exif = Image.Exif()
    exif[0x0112] = orientation
    rendered = prepare(encoded(scan(dpi=72).transpose(Image.Transpose[stored_as]), kind, exif=exif))
    assert (rendered.page.width, rendered.page.height) == (300, 200)
    assert decode_image(rendered.image).shape == (200, 300)
    assert_at(ink_box(rendered), AMOUNT_BOX, 1.6)


@pytest.mark.parametrize("in_pdf", [False, True])
def test_fax_pixels_become_square(prepare, in_pdf):
    fax = scan().resize((850, 272)).point(lambda level: 255 * (level > 150)).convert("1")
    content = encoded(fax, "TIFF", dpi=(204, 98), compression="group4")
    if in_pdf:
        content = new_page()
        content.insert_image(content.rect, stream=encoded(fax, "PNG"), keep_proportion=False)
    rendered = prepare(content)
    assert decode_image(rendered.image).shape == pytest.approx((566, 850), abs=1)
    [line], _ = read(rendered)
    assert line.text == AMOUNT
    assert_at(line.polygon, AMOUNT_BOX, OCR_MARGIN)


@pytest.mark.parametrize("angle", [0, 90, 180, 10])
def test_a_turned_scan_keeps_its_boxes_on_the_page_as_shown(prepare, angle):
    source = new_page(text="Closing balance 1,234.56")
    write(source, "Thank you for banking with us", y=120)
    image = scan(source).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    page = new_page(image.width * 0.36, image.height * 0.36)
    page.insert_image(page.rect, stream=encoded(image, "PNG"))
    rendered = prepare(page)
    lines, _ = read(rendered)
    assert sorted(texts(lines)) == ["Closing balance 1,234.56", "Thank you for banking with us"]
    assert_at([corner for line in lines for corner in line.polygon], ink_box(rendered), OCR_MARGIN)


@settings(max_examples=200)
@given(st.floats(1, 20_000), st.floats(1, 20_000), st.floats(0.1, 40))
def test_the_picture_keeps_its_shape_within_the_caps(width, height, scale):
    across, down = capped_size(width, height, scale)
    assert (across - 1) * (down - 1) <= MAX_PIXELS * SLACK**2
    assert 1 <= min(across, down) <= max(across, down) <= MAX_SIDE
    assert abs(across * height - down * width) <= width + height

"""`read_page` on the real models."""

import cv2
import numpy as np
import pymupdf
import pytest

from verifield.model.geometry import Box, text_angle
from verifield.model.prepared import PageRequest
from verifield.ocr import orientation
from verifield.ocr.frames import Frames
from verifield.ocr.native import NativeEngine
from verifield.ocr.read_page import read_page
from verifield.settings import Settings

SCALE = 200 / 72
LINES = [("Opening balance", 30, 40), ("1,204.50", 200, 40), ("Coffee and cake", 30, 70), ("-31.60", 212, 70)]
LINES += [("Closing balance", 30, 100), ("1,172.90", 200, 100)]


@pytest.fixture(scope="module")
def engine():
    return NativeEngine(Settings.load())


def draw(lines=LINES, width=280, height=130, font="helv", size=10, decorate=None):
    with pymupdf.open() as document:
        page = document.new_page(width=width, height=height)
        for text, x, y in lines:
            page.insert_text((x, y), text, fontname=font, fontsize=size)
        if decorate:
            decorate(page)
        picture = page.get_pixmap(dpi=200, colorspace=pymupdf.csGRAY)
        return np.frombuffer(picture.samples, np.uint8).reshape(picture.h, picture.w).copy()


def read(engine, image):
    height, width = image.shape
    encoded = cv2.imencode(".png", image)[1].tobytes()
    return read_page(engine, PageRequest(image=encoded, width=width / SCALE, height=height / SCALE))


def texts(reading):
    return sorted(line.text for line in reading.lines)


def expected(lines=LINES):
    return sorted(text for text, _, _ in lines)


@pytest.fixture
def overlook(monkeypatch):
    """Makes the detector miss whatever is inside an area, given in points."""
    detect = orientation.detect_lines

    def blind_to(left, top, right, bottom):
        def partly_blind(engine, image, letter_height):
            shown = image.copy()
            shown[round(top * SCALE) : round(bottom * SCALE), round(left * SCALE) : round(right * SCALE)] = 255
            return detect(engine, shown, letter_height)

        monkeypatch.setattr(orientation, "detect_lines", partly_blind)

    return blind_to


@pytest.mark.parametrize("angle", [0, 90, 180, -90, 4, -10, 97, -172])
def test_turned_and_skewed_pages_give_their_text_with_boxes_on_the_ink(engine, angle):
    page = cv2.copyMakeBorder(draw(), 260, 260, 40, 90, cv2.BORDER_CONSTANT, value=255)
    turn = cv2.getRotationMatrix2D((450, 440), -angle, 1)
    reading = read(engine, cv2.warpAffine(page, turn, (900, 940), flags=cv2.INTER_CUBIC, borderValue=255))

    assert texts(reading) == expected()
    assert text_angle(line.polygon for line in reading.lines) == pytest.approx(angle, abs=1.5)
    for text, x, y in LINES:
        middle = (x + pymupdf.get_text_length(text, fontsize=10) / 2) * SCALE + 40, (y - 3.3) * SCALE + 260
        (line,) = [line for line in reading.lines if line.text == text]
        assert Box.around(line.polygon).center == pytest.approx(turn @ (*middle, 1) / SCALE, abs=2)


def test_each_word_has_its_own_box(engine):
    text = "Paid 12 invoices totalling 4,310.75 today"
    (line,) = read(engine, draw([(text, 20, 40)], height=70)).lines
    assert [word.text for word in line.words] == text.split()
    for word in line.words:
        start = 20 + pymupdf.get_text_length(text[: text.index(word.text)], fontsize=10)
        end = start + pymupdf.get_text_length(word.text, fontsize=10)
        assert (word.x, word.right) == pytest.approx((start, end), abs=3)


def test_a_blank_page_has_no_lines(engine):
    assert read(engine, draw([])).lines == []


def test_white_text_on_a_dark_band_is_read(engine):
    image = draw()
    image[70:130] = 255 - image[70:130]
    assert texts(read(engine, image)) == expected()


def test_scripts_outside_the_shortlist_are_read_whole(engine):
    lines = [("中国银行对账单", 30, 40), ("合计金额壹佰元", 30, 80)]
    assert texts(read(engine, draw(lines, font="china-s", size=14))) == expected(lines)


@pytest.mark.parametrize("precision", ["f32", "int8"])
def test_precisions_read_alike_under_different_cache_keys(engine, precision):
    other = NativeEngine(Settings.load(precision=precision))
    assert texts(read(other, draw())) == expected()
    assert (
        other.fingerprint()
        != NativeEngine(Settings.load(precision="int8" if precision == "f32" else "f32")).fingerprint()
    )


def test_a_tall_page_is_read_in_bands_with_no_line_lost_or_doubled(engine, monkeypatch):
    monkeypatch.setattr("verifield.ocr.detect.TILE_SIDE", 480)
    lines = [(f"Row {1000 + 7 * row}", 20, 20 + 31 * row) for row in range(24)]
    assert texts(read(engine, draw(lines, width=260, height=760))) == expected(lines)


def test_a_lone_digit_stays_upright_and_a_note_up_the_margin_is_turned(engine):
    lines = [*LINES, ("1", 150, 40), ("7", 150, 70), ("6", 150, 100)]
    image = draw(lines, decorate=lambda page: page.insert_text((15, 120), "Printed form 42", fontsize=10, rotate=90))
    assert texts(read(engine, image)) == sorted([*expected(lines), "Printed form 42"])


def test_a_reference_and_the_amount_beside_it_stay_two_words(engine):
    reading = read(engine, draw([*LINES, ("88210457", 100, 120), ("125.00", 150, 120)]))
    assert {"88210457", "125.00"} <= {word.text for line in reading.lines for word in line.words}


@pytest.mark.parametrize("font", ["helv", "tiro"])
def test_no_space_is_put_into_a_number(engine, font):
    printed = ["11 mar 2025", "11 536,85", "60.00", "-247,77", "4711011142", "80.00"]
    lines = [(text, 30 + 130 * (row % 2), 30 + 30 * (row // 2)) for row, text in enumerate(printed)]
    assert texts(read(engine, draw(lines, font=font))) == expected(lines)


@pytest.mark.parametrize("area", [(0, 58, 280, 76), (140, 58, 165, 76)], ids=["a row", "a lone digit"])
def test_text_that_the_detector_skips_is_read_after_all(engine, overlook, area):
    overlook(*area)
    lines = [*LINES, ("4", 150, 70)]
    assert texts(read(engine, draw(lines))) == expected(lines)


@pytest.mark.parametrize(("x", "text"), [(191, "-75.20"), (229, "75.20-")])
def test_a_minus_sign_outside_the_box_is_kept(engine, overlook, x, text):
    overlook(x - 1, 112, x + 6, 124)
    reading = read(engine, draw([*LINES, ("75.20", 199, 120), ("-", x, 120)]))
    assert text in [line.text.replace(" ", "") for line in reading.lines]


def test_illegible_print_becomes_an_empty_line_that_overlaps_no_other(engine, overlook):
    overlook(110, 58, 190, 76)
    image, chance = draw(), np.random.default_rng(1)
    for x in range(340, 480, 17):
        cv2.polylines(image, [chance.integers((x, 172), (x + 12, 196), (7, 2), np.int32)], False, 0, 2)
    reading = read(engine, image)

    assert texts(reading) == ["", *expected()]
    (unread,) = [Box.around(line.polygon) for line in reading.lines if not line.text]
    assert unread.center == pytest.approx((148, 66), abs=4)
    assert unread.height < 16
    assert not any(unread.shared_area(Box.around(line.polygon)) for line in reading.lines if line.text)


def test_rules_logos_barcodes_and_speckle_raise_no_alarm(engine):
    chance = np.random.default_rng(2)

    def decorate(page):
        page.draw_rect((20, 25, 260, 110), width=0.6)
        page.draw_line((20, 50), (260, 50), width=0.6)
        page.draw_line((20, 80), (260, 80), width=0.5, dashes="[2 2] 0")
        page.draw_circle((230, 150), 18, fill=(0.2, 0.2, 0.2))
        for x in np.cumsum(chance.choice([2, 3, 4], 35)).tolist():
            page.draw_rect((30 + x, 140, 30 + x + chance.choice([0.6, 1.4]), 152), fill=(0, 0, 0), width=0)

    image = draw(height=190, decorate=decorate)
    for x, y in chance.integers((0, 320), (770, 370), (40, 2)):
        image[y : y + 2, x : x + 2] = 0
    reading = read(engine, image)

    assert texts(reading) == expected()
    level = [start[1] for start, end in reading.rules if end[0] - start[0] > 200]
    assert {25, 50, 110} <= {round(y) for y in level}


@pytest.mark.parametrize("font", ["helv", "tiro", "cour"])
def test_a_dash_that_stands_apart_is_read(engine, font):
    lines = [*LINES[:3], ("-", 180, 70), ("31.60", 218, 70), *LINES[4:], ("-", 150, 100)]
    assert texts(read(engine, draw(lines, font=font))) == expected(lines)


class TestGlance:
    ROWS = tuple(
        (f"{text} {1100 + 37 * row:,}.00", x, 20 + 15 * row)
        for row in range(24)
        for text, x in (("Bill", 30), ("Fee", 170))
    )

    @pytest.fixture
    def glanced(self, engine, monkeypatch):
        crops, glance = [], engine.glance
        monkeypatch.setattr(engine, "glance", lambda some: crops.extend(some) or glance(some))
        return crops

    def test_it_reads_most_of_a_crisp_page(self, engine, glanced):
        assert texts(read(engine, draw(self.ROWS, height=400))) == expected(self.ROWS)
        assert len(glanced) > len(self.ROWS) / 2

    def test_a_worn_page_gets_none(self, engine, glanced):
        page = cv2.GaussianBlur(draw(self.ROWS, height=400), (0, 0), 3.2)
        assert len(read(engine, page).lines) >= 40 and not glanced

    def test_a_doubtful_one_is_never_kept(self, engine, monkeypatch):
        def unsure(crops):
            codes = np.array([[ord("7"), ord("1"), 0, 0]], np.uint32)
            return [Frames(codes, np.array([[0.95, 0.05, 0, 0]], np.float32)) for _ in crops]

        monkeypatch.setattr(engine, "glance", unsure)
        assert texts(read(engine, draw(self.ROWS, height=400))) == expected(self.ROWS)

import cv2
import numpy as np
import pytest

from tests.verify.pages import block, doubtful, fax_page, page_of, picture_of, summary_page, turned
from verifield.llm.pictures import MAX_SIDE, crop_sheet, upright_page
from verifield.model.question import Crop
from verifield.verify.questions import word_question


def picture(page):
    return word_question(page, doubtful(page), "m").picture


def tag_heights(sheet):
    blue = (sheet[..., 0].astype(int) - sheet[..., 2] > 100).astype(np.uint8)
    heights = cv2.connectedComponentsWithStats(blue)[2][1:, cv2.CC_STAT_HEIGHT]
    return heights[heights > 20]  # The rest are the holes in letters.


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_page_is_shown_like_an_upright_one(quarters):
    page = summary_page()
    image = picture_of(page, 2)
    sideways, sideways_image = picture(turned(page, quarters)), np.ascontiguousarray(np.rot90(image, -quarters))
    assert np.array_equal(upright_page(sideways, sideways_image), image)
    assert cv2.absdiff(crop_sheet(sideways, sideways_image), crop_sheet(picture(page), image)).mean() < 0.1


def test_a_crop_shows_its_block_enlarged_with_a_sign_just_outside_it():
    page = page_of(block(1, "12.00", 100, 100, 0.5))
    image = np.full((1584, 1224, 3), 255, np.uint8)
    image[200:220, 200:250] = 0, 255, 0
    image[208:212, 194:199] = 0, 0, 255
    sheet = crop_sheet(picture(page), image)
    assert (sheet == (0, 255, 0)).all(axis=2).sum() > 9 * 20 * 50
    assert (sheet == (0, 0, 255)).all(axis=2).any()


@pytest.mark.parametrize("length", [1, 7, 12, 25, 40, 60, 110])
def test_a_full_sheet_stays_legible(length):
    shown = picture(page_of(*(block(1000 + n, "8" * length, 20, 3 * n, 0.5) for n in range(250))))
    sheet = crop_sheet(shown, np.full((792, 612), 255, np.uint8))
    heights = tag_heights(sheet)
    assert len(heights) == len(shown.crops) >= 25
    assert heights.min() >= 32
    assert max(sheet.shape) <= MAX_SIDE


def test_a_bad_fax_fits_on_one_sheet():
    page = fax_page()
    assert len(tag_heights(crop_sheet(picture(page), picture_of(page)))) == 152


def test_a_large_page_is_shrunk():
    assert upright_page(picture(summary_page()), np.zeros((4000, 3000), np.uint8)).shape == (2000, 1500)


@pytest.mark.parametrize("polygon", [[(5, 5)] * 4, [(-9, -9), (700, -9), (700, -8), (-9, -8)]])
def test_a_degenerate_block_still_gets_its_tag(polygon):
    shown = picture(summary_page()).model_copy(update={"crops": [Crop(label="p1b1", polygon=polygon)]})
    assert len(tag_heights(crop_sheet(shown, np.full((792, 612), 255, np.uint8)))) == 1

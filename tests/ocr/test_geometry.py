import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifield.model.geometry import Box, text_angle
from verifield.ocr.orientation import direction, turned
from verifield.ocr.pixels import crop, grown, sides

sizes, places = st.floats(5, 500), st.floats(-1000, 1000)
boxes = st.builds(Box, places, places, sizes, sizes)


def quad_of(box, angle):
    return np.array(box.corners(), np.float32) @ direction(angle)


@given(boxes, boxes)
def test_a_union_holds_both_boxes(one, other):
    union = Box.union([one, other])
    assert one.shared_area(other) == other.shared_area(one)
    for box in (one, other):
        assert union.shared_area(box) == pytest.approx(box.area, rel=0.01)


@given(st.lists(boxes, min_size=1, max_size=5), st.floats(-179, 179))
def test_the_text_angle_is_the_one_the_lines_were_turned_by(lines, angle):
    assert text_angle(quad_of(box, angle).tolist() for box in lines) == pytest.approx(angle, abs=0.02)


@given(boxes, st.floats(-180, 180), *[st.floats(0, 1)] * 3)
def test_margins_are_in_line_heights_at_any_angle(box, angle, start, end, across):
    expected = box.width + (start + end) * box.height, box.height * (1 + 2 * across)
    assert sides(grown(quad_of(box, angle), start, end, across)) == pytest.approx(expected, rel=1e-3)


@given(st.integers(0, 3), *[st.integers(0, 9)] * 2, *[st.integers(1, 10)] * 2)
def test_a_crop_is_exactly_the_pixels_under_its_rectangle(turns, x, y, width, height):
    image = np.random.default_rng(0).integers(0, 255, (20, 20), np.uint8)
    cut = crop(image, turned(quad_of(Box(x, y, width, height), 0), turns))
    np.testing.assert_array_equal(cut, np.rot90(image[y : y + height, x : x + width], turns))

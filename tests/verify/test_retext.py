from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.verify.pages import block, page_of, turned
from verifield.verify.retext import retext


@pytest.mark.parametrize(
    ("old", "new", "places"),
    [
        ("Fee 5043.24", "Fee $643.24", [(100, 15), (120, 35)]),
        ("Fee 1200", "Fee -12.00", [(100, 15), (120, 20)]),
        ("REF1234.00 CR", "REF12 34.00 CR", [(100, 25), (125, 25), (155, 10)]),
        ("1 234.00 CR", "1,234.00 CR", [(100, 40), (145, 10)]),
        ("", "12 345", [(100, 10), (115, 15)]),
        ("gone", " ", []),
    ],
)
def test_words_take_the_place_of_their_characters(old, new, places):
    changed = block(1, old, 100, 50)
    retext(changed, new)
    assert [(word.x, word.width) for word in changed.words] == places


lines = st.text("ab1. ", max_size=20)


@given(lines, lines, st.integers(0, 3))
def test_words_match_the_text_and_lie_in_order_inside_the_box(old, new, quarters):
    [changed] = turned(page_of(block(1, " ".join(old.split()), 100, 50)), quarters).text_blocks
    corners = changed.corners()
    retext(changed, new)
    assert changed.corners() == corners
    assert changed.text == " ".join(word.text for word in changed.words) == " ".join(new.split())
    for word in changed.words:
        assert word.area > 0
        assert word.shared_area(changed) == pytest.approx(word.area, abs=0.2)
    along = [(word.center[0], word.center[1], -word.center[0], -word.center[1])[quarters] for word in changed.words]
    assert all(first < second for first, second in pairwise(along))

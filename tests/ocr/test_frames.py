import itertools
import math
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ocr.spelling import frames_of
from verifield.ocr.frames import BLANK, Frames
from verifield.ocr.lines import word_spans
from verifield.ocr.look_alikes import favour_amounts, favour_words


@st.composite
def small_frames(draw):
    count = draw(st.integers(1, 4))
    codes = [draw(st.permutations([BLANK, *map(ord, "17.")])) for _ in range(count)]
    weights = np.array([sorted(draw(st.lists(st.integers(1, 50), min_size=4, max_size=4)))[::-1] for _ in codes])
    return Frames(np.array(codes, np.uint32), (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32))


def every_path(frames):
    chances = defaultdict(float)
    for ranks in itertools.product(range(4), repeat=len(frames.codes)):
        path = frames.codes[range(len(ranks)), ranks]
        text = "".join(chr(code) for code, _ in itertools.groupby(path) if code != BLANK)
        chances[text] += frames.probabilities[range(len(ranks)), ranks].prod()
    return chances


@given(small_frames())
def test_likelihoods_are_the_sum_over_all_paths(frames):
    searched = frames.readings(most=200)
    for text, chance in itertools.islice(every_path(frames).items(), 12):
        assert math.exp(frames.log_likelihood(text)) == pytest.approx(chance, rel=1e-3)
        assert searched[text] == pytest.approx(chance, rel=1e-3)


@given(small_frames())
def test_frames_survive_being_stored(frames):
    restored = Frames.unpack(frames.pack())
    assert restored.text == frames.text
    np.testing.assert_allclose(restored.probabilities, frames.probabilities, rtol=5e-3)


def test_characters_have_probabilities_and_runners_up():
    first, second = frames_of("3[1 .9|7 .07|_ .03]").characters()
    assert (first.text, first.probability, first.runners_up) == ("3", 1, [])
    assert (second.text, second.probability) == ("1", pytest.approx(0.9))
    assert second.runners_up == [("7", pytest.approx(0.07)), ("", pytest.approx(0.03))]


def test_a_character_that_was_never_emitted_still_raises_doubt():
    frames = frames_of("31[_ .7|. .3]60")
    assert (frames.text, frames.score) == ("3160", 1)
    assert frames.doubt == pytest.approx(0.3)
    assert frames_of("31[_ .7|  .3]60").doubt == 0


@pytest.mark.parametrize(
    ("spelling", "text"),
    [
        ("RM[O .9|0 .1].40", "RM0.40"),
        ("[S .9|$ .1]8.20", "$8.20"),
        ("[l .9|1 .1]2.50", "12.50"),
        ("RM[O .999|0 .001].40", "RMO.40"),
        ("A1[O .9|0 .1]5", "A1O5"),
        ("U[S .9|$ .1]8.20", "US8.20"),
    ],
)
def test_look_alikes_yield_to_digits_only_in_amounts_and_only_if_seen(spelling, text):
    assert favour_amounts(frames_of(spelling)).text == text


def test_a_word_is_mended_to_one_that_the_page_shows_clearly():
    frames = frames_of("Ba[r .8|l .2]ance Mi[l .8|r .2]ler")
    assert favour_words(frames, {"balance", "miller", "mirler"}).text == "Balance Miller"
    assert favour_words(frames, {"average"}).text == "Barance Miller"


@given(st.text("ab1. ", min_size=1, max_size=30))
def test_words_lie_in_order_within_their_line(text):
    spans = word_spans(frames_of(text))
    edges = [edge for _, start, end in spans for edge in (start, end)]
    assert [word for word, _, _ in spans] == text.split()
    assert [0, *edges, 1] == sorted([0, *edges, 1])

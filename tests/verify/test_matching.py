import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.verify.pages import block, doubtful, summary_page
from verifield.model.page import Reading
from verifield.model.question import Answer
from verifield.verify.matching import match


def readings(content, *more_blocks):
    page = summary_page()
    page.text_blocks += more_blocks
    content = content if isinstance(content, str) else json.dumps({"readings": content})
    return match(Answer(model="seen/it", content=content), page, doubtful(page))


def texts(content, *more_blocks):
    return {block_id: reading.text for block_id, reading in readings(content, *more_blocks).items()}


def test_the_id_decides_even_where_the_text_is_another_blocks():
    found = readings([{"id": " #P1B6", "text": "5043.24", "confidence": 0.9}])
    assert found == {"p1b6": Reading("vision", "seen/it", "5043.24", 0.9)}


@pytest.mark.parametrize(
    "content",
    [
        '[{"id": "p1b4", "text": "12.50"}]',
        '{"id": "p1b4", "text": 12.50}',
        '{"p1b4": "12.50"}',
        '{"p1b4": {"text": "12.50"}}',
        '{"blocks": [7, null, {"id": "p1b4", "value": "12.50"}]}',
        '{"id": "p1b4", "text": "99"}</think>```json\n{"id": "p1b4", "text": "12.50"}\n```',
    ],
)
def test_shapes_that_models_use_without_a_schema(content):
    assert texts(content) == {"p1b4": "12.50"}


@pytest.mark.parametrize("unknown", ["p1b1", "p2b2", 2, 0, ["p1b2"]])
def test_an_id_that_was_not_asked_about_is_ignored(unknown):
    assert texts([{"id": unknown, "text": "5043.24"}]) == {}


def test_repeats_count_once_and_conflicts_not_at_all():
    said = [("p1b2", "1.00", 0.99), ("p1b2", "1.00", 0.6), ("p1b4", "12.00", 1), ("p1b4", "72.00", 1)]
    found = readings([dict(zip(("id", "text", "confidence"), each, strict=True)) for each in said])
    assert found == {"p1b2": Reading("vision", "seen/it", "1.00", 0.6)}


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ([{"text": "5043.24"}], {"p1b2": "5043.24"}),
        ([{"id": None, "text": "PAID LN"}], {"p1b7": "PAID LN"}),
        ([{"label": "average balance", "text": "$643.24"}], {"p1b2": "$643.24"}),
        ([{"label": "Service fee", "text": "12.00"}], {"p1b4": "12.00"}),
        ([{"text": "12.00"}], {}),
        ([{"text": "$643.24"}], {}),
        ([{"label": "Interest", "text": "9.00"}], {}),
        ([{"label": "Service fee", "text": "1"}, {"label": "Service fee", "text": "2"}], {}),
        ([{"label": "Service fee", "text": "5043.24"}], {"p1b4": "5043.24"}),
        ([{"id": "p1b2", "text": "$643.24"}, {"text": "5043.24"}], {"p1b2": "$643.24"}),
        ([{"id": "p1b4", "text": "12.00"}, {"text": "12.00"}], {"p1b4": "12.00"}),
    ],
)
def test_entries_without_an_id_match_only_where_unique(entries, expected):
    assert texts(entries) == expected


def test_reading_a_trusted_twin_verifies_nothing():
    assert texts([{"text": "5043.24"}], block(8, "5043.24", 300, 500)) == {}


@pytest.mark.parametrize(
    ("stated", "expected"),
    [(0.95, 0.95), (95, 0.95), ("95%", 0.95), ("1%", 0.01), ("0.9", 0.9), (1, 1), (0, 0)]
    + [(odd, None) for odd in (float("nan"), float("inf"), -0.5, 250, True, "high", None, [1])],
)
def test_confidences(stated, expected):
    assert readings([{"id": "p1b2", "text": "1", "confidence": stated}])["p1b2"].confidence == expected


@pytest.mark.parametrize(
    ("said", "expected"),
    [(" 1\u00a0234\n CR\u200b", "1 234 CR"), ("Cafe\u0301", "Café")]
    + [(void, "") for void in (None, "\x1b[2J1", "1\x002", "\u00ad5.00", "\u202e00.21", "1\ufffd", "9" * 1001, {})],
    ids=lambda value: ascii(value)[:20],
)
def test_text_is_one_printable_line_or_nothing(said, expected):
    assert texts([{"id": "p1b2", "text": said}]) == {"p1b2": expected}


keys = st.sampled_from(["id", "text", "label", "confidence", "readings", "p1b2"])
anything = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text() | keys,
    lambda inner: st.lists(inner) | st.dictionaries(keys, inner),
    max_leaves=8,
)


@given(anything)
def test_any_json_gives_only_sound_readings(value):
    for block_id, reading in readings(json.dumps(value)).items():
        assert block_id in {"p1b2", "p1b4", "p1b6", "p1b7"}
        assert reading.confidence is None or 0 <= reading.confidence <= 1

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifield.llm.replies import is_cut_short, is_empty, json_in, json_values

tricky = st.lists(st.sampled_from(["</think>", "<think>", "```", '"', "\\", "{", '{"', "}", "]", "\n", "é", "1"]))
texts = tricky.map("".join)
values = st.recursive(
    st.none() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
objects = st.dictionaries(texts, values, min_size=1, max_size=3)
openings = st.sampled_from(
    [
        "",
        "Sure! Here it is [1]:\n```json\n",
        '<think>Perhaps {"draft": 1}.</think>\n',
        'Perhaps {"draft": 1}, or {"draft": [ hmm\n</mm:think>',
        "It's 5\" wide {roughly}.</thinking>```",
        "<THINK></THINK>",
    ]
)


@given(openings, objects, st.sampled_from([None, 2]), st.sampled_from(["", "\n```", "\nHope {this} helps [2]."]))
def test_the_answer_is_found_whatever_surrounds_it(opening, value, indent, ending):
    content = opening + json.dumps(value, indent=indent, ensure_ascii=False) + ending
    assert json_values(content) == [value]
    assert not is_cut_short(content)
    assert not is_empty(content)


@given(openings, objects, st.data())
def test_a_reply_cut_anywhere_gives_neither_a_draft_nor_a_fragment(opening, value, data):
    whole = json.dumps(value)
    content = opening + whole[: data.draw(st.integers(2, len(whole) - 1))]
    assert json_in(content) is None
    assert is_cut_short(content)


@given(texts | st.text())
def test_any_text_gives_json_or_nothing(content):
    assert isinstance(json_in(content), dict | list | None)


@pytest.mark.parametrize(
    "content",
    [
        "I see a bank statement.",
        '<think>{"draft": 1}',
        '{"draft": 1}</think>',
        '{"a": oops, "b": {"inner": 1}}',
        '{"draft": 1} No, rather: {"a": oops}',
        '{"p1b1": "1.00", "p1b1": "7.00"}',
        '{"a": "\\ud800"}',
        pytest.param('{"a":' * 100_000 + "1" + "}" * 100_000, id="deep"),
        pytest.param('{"a": ' + "9" * 10_000 + "}", id="long number"),
        "12",
    ],
)
def test_no_usable_json(content):
    assert json_in(content) is None


def test_numbers():
    assert json_in('{"a": NaN, "b": 1.50}') == {"a": None, "b": 1.5}
    assert json_values('{"b": 1.50}\n{"b": 2.00}', parse_float=str) == [{"b": "1.50"}, {"b": "2.00"}]

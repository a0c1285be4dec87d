"""Whatever reviewers do to a statement or an invoice, the result stays whole, and undoing restores it."""

from contextlib import suppress
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, given
from hypothesis import settings as examples
from hypothesis import strategies as st

from tests.review.filing import Filed, Spelled
from tests.review.test_statements import statement
from verifield.model.errors import BadInput
from verifield.structure.pointers import value_at

VALUES = st.sampled_from(["-4.50", "0.00", "2026-03-01", "--02-29", "0001-01-01", "Tea", "", 0, 7, -1, None])
NAMES = count()


def invoice():
    sheet = (
        Spelled().lines((50,), "Example Works Ltd", "Invoice", "Invoice number: A-17", "Date: 14 March 2026").skip(30)
    )
    rows = ["Description|Quantity|Unit price|Amount", "Tea|2|4.00|8.00", "Cups|1|9.50|9.50", "Spoons|5|0.50|2.50"]
    return (
        sheet.lines((50, -300, -400, -500), *rows)
        .skip(10)
        .lines((350, -500), "Subtotal|20.00", "VAT 10%|2.00", "Total|22.00")
    )


def actions(result):
    cited, blocks = st.sampled_from(sorted(result.citations) or ["/none"]), st.sampled_from(sorted(result.blocks()))
    holders = cited.map(lambda place: place.rpartition("/")[0] or place)
    member = st.fixed_dictionaries({"value": VALUES, "blockIds": st.lists(blocks, max_size=2)})
    forms = {
        "correct": {"blockId": blocks, "text": VALUES.map(lambda value: str(value or ""))},
        "confirm_value": {"pointer": cited},
        "set_value": {"pointer": cited, "value": VALUES, "blockIds": st.lists(blocks, max_size=2)},
        "remove": {"pointer": cited | holders},
        "add_row": {
            "pointer": holders,
            "values": st.dictionaries(st.sampled_from(["amount", "description"]), member, min_size=1),
        },
    }
    return st.one_of([st.fixed_dictionaries({"kind": st.just(kind), **form}) for kind, form in forms.items()])


@pytest.mark.parametrize(("sheet", "type_"), [(statement, "bank-statement"), (invoice, "invoice")])
@examples(max_examples=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_edits_keep_data_and_citations_together(settings, sheet, type_, data):
    filed = Filed(settings, sheet(), f"{next(NAMES)}.pdf", type=type_)
    first = filed.result
    for _ in range(5):
        with suppress(BadInput):
            result = filed.decide(data.draw(actions(filed.result)))
            assert all(value_at(result.data, place.rpartition("/")[0]) for place in result.citations)
    assert filed.result == filed.read()
    if numbers := [decision.number for decision in filed.result.decisions]:
        last = filed.decide(*({"kind": "undo", "decision": number} for number in numbers))
        assert (last.data, last.citations, last.checks, last.pages) == (
            first.data,
            first.citations,
            first.checks,
            first.pages,
        )

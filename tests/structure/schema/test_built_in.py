"""The LLM's version of a built-in type against the rules', with a small type whose one check is a sum."""

from decimal import Decimal

import pytest
from pydantic import BaseModel

from tests.structure.schema.asking import Llm, printed, statement, table
from verifield.layout.analyse import analyse
from verifield.structure.checks import check_sums
from verifield.structure.context import Context
from verifield.structure.kind import Kind
from verifield.structure.outcome import Sum, Term
from verifield.structure.schema import arrange
from verifield.structure.schema.built_in import schema_to_ask


class Account(BaseModel):
    openingBalance: Decimal | None = None
    closingBalance: Decimal | None = None


class Transaction(BaseModel):
    account: int
    amount: Decimal


class Ledger(BaseModel):
    accounts: list[Account]
    transactions: list[Transaction]


def check(context, structured):
    def term(place, value, sign=1):
        return Term(sign * Decimal(value), value, structured.citations[place].block_ids[0])

    opening, closing = structured.data["accounts"][0].values()
    if opening and closing:
        terms = [
            term(f"/transactions/{n}/amount", row["amount"]) for n, row in enumerate(structured.data["transactions"])
        ]
        ends = [term("/accounts/0/openingBalance", opening), term("/accounts/0/closingBalance", closing, -1)]
        structured.sums.append(Sum("balance", (*terms, *ends)))
    structured.checks.append(check_sums("balance", structured.sums, "Opening plus rows equals closing"))


KIND = Kind(Ledger, check)


def reply(amount="-c3 c4", balances=("opening", "closing")):
    def respond(text):
        head, figures = text.partition("Date")[0], {"opening": "1,000.00", "closing": "2,100.00"}
        ends = [printed(f"/accounts/0/{end}Balance", head, figures[end]) for end in balances]
        return {"printed": ends, "tables": [table(text, "/transactions", amount=amount)]}

    return respond


@pytest.fixture
def compare(monkeypatch):
    """Gives what rules with wrong signs made, and what is kept once the LLM has been asked."""
    monkeypatch.setattr(arrange, "kind_of_type", lambda name: KIND)

    def run(respond, doubts=(), rules=None):
        pages = [statement().page()]
        context = Context.of(pages, analyse(pages))
        by_rules = Llm(rules or reply("c3 c4")).settle(
            lambda *rest: arrange.arrange(context, schema_to_ask(KIND), *rest)
        )
        by_rules.document_type, by_rules.checks, by_rules.doubts = "bank-statement", [], list(doubts)
        for citation in by_rules.citations.values():
            citation.reasons = []
        check(context, by_rules)
        return by_rules, Llm(respond).settle(lambda *rest: arrange.rearrange(context, by_rules, *rest))

    return run


def test_a_version_that_passes_the_checks_replaces_one_that_fails(compare):
    by_rules, kept = compare(reply())
    assert [each.checks[0].outcome for each in (by_rules, kept)] == ["failed", "passed"]
    assert (kept.document_type, kept.data["transactions"][0]) == ("bank-statement", {"account": 0, "amount": "-4.50"})
    assert not kept.doubts and not any(citation.reasons for citation in kept.citations.values())


@pytest.mark.parametrize("respond", [reply("c5"), reply(balances=["opening"]), lambda text: "No."])
def test_a_version_that_fails_too_or_dodges_the_check_is_dropped(compare, respond):
    by_rules, kept = compare(respond)
    assert kept is by_rules


def test_an_equal_version_is_dropped(compare):
    by_rules, kept = compare(reply(), rules=reply())
    assert kept is by_rules


def test_the_llm_cant_lift_a_doubt_that_no_check_raised(compare):
    _, kept = compare(reply(), doubts=["The file holds several documents."])
    assert (kept.checks[0].outcome, kept.doubts) == ("passed", ["The file holds several documents."])

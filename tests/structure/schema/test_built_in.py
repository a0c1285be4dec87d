"""The LLM's version of a statement or an invoice against the rules', judged by that type's own checks."""

import pytest

from tests.layout.sheets import Sheet
from tests.structure.schema.asking import ROWS, Llm, printed, statement, table
from verifield.layout.analyse import analyse
from verifield.structure.context import Context
from verifield.structure.invoice import reader as invoices
from verifield.structure.kinds import kind_of_type
from verifield.structure.outcome import Structured
from verifield.structure.schema.built_in import rearrange
from verifield.structure.statement import reader as statements
from verifield.structure.statement.survey import survey


def context_of(sheet):
    pages = [sheet.page()]
    return Context.of(pages, analyse(pages))


def spoiled(context, by_rules, spoil):
    """As if the rules had gone wrong in this way."""
    spoil(by_rules.data)
    wrong = Structured(by_rules.document_type, by_rules.data, by_rules.citations)
    kind_of_type(wrong.document_type).check(context, wrong)
    return wrong


def read_statement(sheet, spoil=lambda data: data["transactions"][0].update(amount="4.50")):
    context = context_of(sheet)
    return context, spoiled(context, statements.read(context, survey(context)), spoil)


def kept(context, by_rules, respond):
    return Llm(respond).settle(lambda settings, consultation: rearrange(context, by_rules, settings, consultation))


def faults(structured):
    doubtful = [place for place, citation in structured.citations.items() if citation.reasons]
    return [check.name for check in structured.checks if check.outcome == "failed"] + structured.doubts + doubtful


def reply(amount="-c3 c4", leave_out="", **columns):
    def respond(text):
        head = text.partition("Date")[0]
        singles = {"accountNumber": "00123456", "openingBalance": "1,000.00", "closingBalance": "2,100.00"}
        values = [printed(f"/accounts/0/{name}", head, words) for name, words in singles.items() if name != leave_out]
        rows = table(text, "/transactions", date="c1", description="c2", amount=amount, **columns)
        return {"printed": values, "tables": [rows]}

    return respond


def test_a_statement_that_passes_its_checks_replaces_one_that_fails():
    context, by_rules = read_statement(statement())
    better = kept(context, by_rules, reply(balance="c5"))
    assert faults(by_rules) and faults(better) == [] and better.document_type == "bank-statement"
    assert [(row["account"], row["amount"]) for row in better.data["transactions"]] == [
        (0, "-4.50"), (0, "1200.00"), (0, "-60.00"), (0, "-35.50"),
    ]  # fmt: skip


@pytest.mark.parametrize("respond", [reply("c5"), reply(balance="c5", leave_out="closingBalance"), lambda text: "No."])
def test_a_version_that_is_no_better_is_dropped(respond):
    context, by_rules = read_statement(statement())
    assert kept(context, by_rules, respond) is by_rules


def test_a_misprinted_balance_cant_be_hidden_by_leaving_the_balances_out():
    context, by_rules = read_statement(statement([ROWS[0].replace("995.50", "985.50"), *ROWS[1:]]), lambda data: None)
    assert "running_balance" in faults(by_rules) and kept(context, by_rules, reply()) is by_rules


def test_the_llm_cant_lift_a_doubt_that_no_check_raised():
    context, by_rules = read_statement(statement())
    by_rules.doubts.append("A page is torn.")
    assert faults(kept(context, by_rules, reply(balance="c5"))) == ["A page is torn."]


def test_an_invoice_that_passes_its_checks_replaces_one_that_fails():
    sheet = Sheet().lines((50,), "Invoice no: A-17", "Invoice date: 03/14/2026").skip(40)
    context = context_of(sheet.lines((50, -250), "Net total|100.00", "VAT|19.00", "Total|119.00"))

    def respond(text):
        values = {"invoiceNumber": "A-17", "date": "03/14", "net": "100.00", "total": "119.00"}
        singles = [printed(f"/{name}", text, words) for name, words in values.items()]
        singles.append(printed("/tax", text.replace("119.00", ""), "19.00"))
        return {"printed": singles, "inferred": [{"path": "/kind", "value": "invoice", "at": ["p1b1"]}]}

    by_rules = spoiled(context, invoices.read(context, "invoice"), lambda data: data.update(total="-119.00"))
    better = kept(context, by_rules, respond)
    assert faults(by_rules) and (better.data["total"], faults(better)) == ("119.00", [])

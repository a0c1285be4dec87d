"""Documents laid out by hand, and LLMs that are plain functions of the question's text."""

import json
import re

from tests.layout.sheets import Sheet
from verifield.assemble.verdict import conclude
from verifield.layout.analyse import analyse
from verifield.model.job import Failure
from verifield.model.question import Answer, Consultation
from verifield.model.result import Result, Source
from verifield.settings import Settings
from verifield.structure.context import Context
from verifield.structure.schema.arrange import arrange

TEXT, MONEY, DATE = {"type": "string"}, {"type": "string", "format": "decimal"}, {"type": "string", "format": "date"}
COLUMNS = (50, 130, -420, -500, -580)
ROWS = (
    "03/14/2026|Corner Cafe|4.50||995.50",
    "03/15/2026|Salary Example Works||1,200.00|2,195.50",
    "03/16/2026|Total Energies|60.00||2,135.50",
    "03/17/2026|Railway ticket|35.50||2,100.00",
)


def thing(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def many(item):
    return {"type": "array", "items": item}


STATEMENT = thing(
    ["accountNumber", "closingBalance", "rows"],
    accountNumber=TEXT,
    closingBalance=MONEY,
    rows=many(thing(["date", "amount"], date=DATE, description=TEXT, amount=MONEY, balance=MONEY)),
)


def statement(rows=ROWS, footer=(), number=1):
    sheet = Sheet(number)
    if number == 1:
        sheet.lines((50,), "Example Bank", "Account no: 00123456").skip(20)
        sheet.lines((50, -250), "Opening balance:|1,000.00", "Closing balance:|2,100.00").skip(40)
    sheet.lines(COLUMNS, "Date|Description|Withdrawals|Deposits|Balance", *rows)
    return sheet.skip(50).lines((50,), *footer)


def at(text, words):
    """The id of the last block or cell in a listing that holds these words."""
    found = None
    for line in text.split("\nYour first reply")[0].splitlines():
        for name, content in re.findall(r'(p\d+b\d+|c\d+)(?: x-?\d+)? ("(?:[^"\\]|\\.)*")', line):
            if words in json.loads(content) and not line.startswith("TABLE"):
                found = name if name.startswith("p") else line.split()[0] + name
    return found


def row_of(text, words):
    return at(text, words).partition("c")[0]


def printed(path, text, words, quote="", negate=False):
    return {"path": path, "at": [at(text, words)], "quote": quote, "negate": negate}


def table(text, path="/rows", skip=(), **columns):
    """The table with a Date column. `amount="-c3 c4"` feeds one field from two columns, the first negated."""
    columns = columns or {"date": "c1", "description": "c2", "amount": "-c3 c4", "balance": "c5"}
    return {
        "path": path,
        "table": re.search(r'TABLE (t\d+).*"Date"', text)[1],
        "columns": [
            {"field": field, "column": name.lstrip("-"), "negate": name.startswith("-")}
            for field, names in columns.items()
            for name in names.split()
        ],
        "skip": list(skip),
    }


def honest(text, **changes):
    head = text.partition("Date")[0]
    singles = [printed("/accountNumber", text, "Account no", "00123456"), printed("/closingBalance", head, "2,100.00")]
    return {"printed": singles, "tables": [table(text)], **changes}


class Llm:
    """Runs assembly's rounds. `respond` gives a reply, a text or a Failure."""

    settings = Settings.load(llm_url="http://127.0.0.1:9/v1")

    def __init__(self, respond):
        self.respond, self.rounds, self.answers = respond, [], {}

    def settle(self, step):
        while True:
            consultation = Consultation(self.answers.get)
            outcome = step(self.settings, consultation)
            if not consultation.pending:
                return outcome
            self.rounds.append(list(consultation.pending.values()))
            for question_id, question in consultation.pending.items():
                reply = self.respond(question.text)
                content = reply if isinstance(reply, str | Failure) else json.dumps(reply)
                self.answers[question_id] = reply if isinstance(reply, Failure) else Answer(model="m", content=content)

    def result(self, schema, *sheets, degrees=0.0):
        pages = [sheet.page(degrees) for sheet in sheets]
        context = Context.of(pages, analyse(pages))
        structured = self.settle(lambda settings, consultation: arrange(context, schema, settings, consultation))
        result = Result(document_id="d", source=Source(name="a.pdf"), status="failed", pages=pages)
        conclude(result, context.layout, structured, self.settings, [])
        return result


def doubts(result):
    return {place: citation.reasons for place, citation in result.citations.items() if citation.reasons}


def failed(result):
    return [check.name for check in result.checks if check.outcome == "failed"]

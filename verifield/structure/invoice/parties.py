"""Who sells and who buys. A party is named only where a label, or a letterhead, says which it is."""

import re
from collections.abc import Iterator

from verifield.layout.text import Run
from verifield.structure.builder import Builder
from verifield.structure.invoice.lines import Line, has_words
from verifield.structure.invoice.words import HEADINGS, LEGAL_FORM, NAME_FILLERS, OWNED_BY, PARTIES
from verifield.values import find_ibans

_TAX_ID = re.compile(r"[\W_]*((?:[A-Z]{1,3} ?)?\d[\dA-Z]{0,14}(?:[ .-]?\d[\dA-Z]*){1,4})")
_POSTCODE = re.compile(r"\b(?:\d{4,6}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b")
_STREET_OR_CODE = re.compile(r"^\d+,? |(?:\d\D*){4}")
_LETTERHEAD_LINES, _LONGEST_BLOCK, _SHORTEST_TAX_ID = 5, 9, 9


def add_parties(builder: Builder, lines: list[Line]) -> None:
    first_page = [line for line in lines if line.page is lines[0].page]
    owners: dict[int, str] = {}
    for line in first_page:
        for run in line.runs:
            label = PARTIES.first(run.text)
            rest = run.text[label.end :].strip() if label else ""
            if label and label.kind in ("seller", "buyer", "third_party") and rest[:1] in ("", ":"):
                block = list(_block(line, run, label.end))
                owners |= {id(word.page_box): label.kind for each in block for word in each.words}
                if label.kind != "third_party" and not builder.data[label.kind]:
                    _add_block(builder, label.kind, block)
    named = [
        name
        for line in first_page[:_LETTERHEAD_LINES]
        for run in line.runs
        if id(run.words[-1].page_box) not in owners and (name := _company(line, run))
    ]
    if not builder.data["seller"] and len({name.text for name in named}) == 1:
        builder.set(("seller", "name"), named[0].text, named[0])
    seller, buyer = ((builder.data[party] or {}).get("name") for party in ("seller", "buyer"))
    if seller and seller == buyer:  # A payment slip is addressed to the seller.
        builder.clear("buyer")

    found: dict[tuple[str, str], dict[str, Run]] = {}
    for line in lines:
        for key, value, run in _identifiers(line):
            found.setdefault((owners.get(id(run.words[0].page_box), "seller"), key), {}).setdefault(value, run)
    for (party, key), values in found.items():
        if party != "third_party" and len(values) == 1:
            builder.set((party, key), *next(iter(values.items())))


def _company(line: Line, run: Run) -> Run | None:
    """The name that a legal form in this run belongs to. It may start on the line above, or end in the next run."""
    if not (form := LEGAL_FORM.search(run.text)):
        return None
    own, above = NAME_FILLERS.sub("", run.text[: form.start()]), _possible_start(line, run)
    if not has_words(own):
        if not above or has_words(LEGAL_FORM.sub("", NAME_FILLERS.sub("", run.text))):
            return None
        run = Run.joining([above, run])
    elif above and len(own.split()) == 1:  # One word may as well be a name as the end of one.
        return None
    elif (beside := line.page.right_of(run)) and LEGAL_FORM.match(beside[0].text):
        run = Run.joining([run, beside[0]])
    start = owner.end() if (owner := OWNED_BY.search(run.text, 0, form.start())) else 0
    start = len(run.text) - len(run.text[start:].lstrip(".,*-' "))
    end = 0
    for form in LEGAL_FORM.finditer(run.text, start):
        if end and has_words(NAME_FILLERS.sub("", run.text[end : form.start()])):
            break
        end = form.end()
    return run.span(start, end) if end else None


def _possible_start(line: Line, run: Run) -> Run | None:
    """The words right above a line, if they are set like it and are neither a title nor an address."""
    above = line.page.above(run, 0.6)
    if not above or len(line.runs) > 1 or abs(above.height - run.height) > 0.25 * run.height:
        return None
    is_other = HEADINGS.first(above.text) or _STREET_OR_CODE.search(above.text) or not has_words(above.text)
    return None if is_other else above


def _block(line: Line, label: Run, end: int) -> Iterator[Run]:
    """The lines under a party's label, each with the value beside it if it is a label too."""
    if has_words(label.text[end:]):
        yield label.span(len(label.text) - len(label.text[end:].lstrip(": ")), len(label.text))
    run = label
    for _ in range(_LONGEST_BLOCK):
        below = line.page.below(run, 1.6)
        if not below or abs(below.x - label.x) > 2 * label.height:
            return
        if PARTIES.whole(below.text) in ("seller", "buyer", "third_party"):
            return
        parts = [below]
        for beside in line.page.right_of(below):
            is_close = beside.x - parts[-1].right < 2 * below.height
            if not (is_close or beside.text == ":" or parts[-1].text.endswith(":")):
                break
            parts.append(beside)
        yield Run.joining(parts)
        run = below


def _add_block(builder: Builder, party: str, block: list[Run]) -> None:
    texts = []
    for run in block:
        label, colon, value = run.text.partition(":")
        if len(run.words) > _LONGEST_BLOCK:
            break
        if not colon and not HEADINGS.first(run.text):
            texts.append(run)
        elif not texts and label.lower() in ("attn", "attention") and value.strip():
            texts.append(run.span(len(label) + 1, len(run.text)))
        elif PARTIES.whole(label) == "name" and value.strip():
            texts = [run.span(len(label) + 1, len(run.text))]
            break
    if not texts or not has_words(texts[0].text) or _STREET_OR_CODE.search(texts[0].text):
        return
    builder.set((party, "name"), texts[0].text, texts[0])
    last = next((i for i, run in enumerate(texts[:5]) if i > 1 and _POSTCODE.search(run.text)), 0)
    if last:
        builder.set((party, "address"), ", ".join(run.text for run in texts[1 : last + 1]), texts[1 : last + 1])


def _identifiers(line: Line) -> Iterator[tuple[str, str, Run]]:
    if not any(map(str.isdigit, line.text)):
        return
    row = Run.joining(line.runs)
    for iban in find_ibans(row.text):
        yield "iban", iban.number, row.span(iban.start, iban.end)
    labels = PARTIES.find(row.text)
    for label in labels if not line.amounts and all(each.kind != "buyer" for each in labels) else []:
        match = _TAX_ID.match(row.text, label.end) if label.kind == "tax_id" else None
        if match and len(match[1]) >= _SHORTEST_TAX_ID:
            yield "taxId", match[1], row.span(*match.span(1))

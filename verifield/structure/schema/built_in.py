"""Has an LLM arrange a statement, an invoice or a receipt, and judges that against what the rules made of it."""

import re
from bisect import bisect_right
from collections import Counter
from copy import deepcopy
from functools import cache
from typing import Any

from verifield.model.data import Citation
from verifield.model.question import Consultation
from verifield.settings import Settings
from verifield.structure.context import Context
from verifield.structure.kind import Kind
from verifield.structure.kinds import kind_of_type
from verifield.structure.outcome import Structured
from verifield.structure.pointers import general, value_at
from verifield.structure.schema.arrange import arrange
from verifield.structure.schema.source import Json

MOST_PAGES = 500
"""Two arrangements of a longer document don't fit in memory. What the rules leave open then goes to a person."""

_INDEX = re.compile(r"(?<=/)\d+(?=/|$)")
_LIFTED_BY_THE_RULES = {"unconfirmed", "rival", "sign", "inferred", "in_a_sentence", "may_be_a_total"}


def rearrange(context: Context, by_rules: Structured, settings: Settings, consultation: Consultation) -> Structured:
    """The LLM's version of a built-in type, if that type's own checks find it better. Else `by_rules` itself."""
    kind = kind_of_type(by_rules.document_type)
    if kind is None or not settings.llm_enabled or len(context.pages) > MOST_PAGES:
        return by_rules
    return _better_of(context, kind, by_rules, arrange(context, _schema_to_ask(kind), settings, consultation))


@cache
def _schema_to_ask(kind: Kind) -> Json:
    """Without what `_complete` supplies. With no choice to infer for a list, a long table needn't be shown whole."""
    schema = kind.model.model_json_schema()
    for holder, name in (("Transaction", "account"), ("Account", "kind")):
        schema.get("$defs", {}).get(holder, {}).get("properties", {}).pop(name, None)
    return schema


def _better_of(context: Context, kind: Kind, by_rules: Structured, by_llm: Structured) -> Structured:
    """The LLM may mend what the checks found. It can't lift any other doubt, or pass a check by leaving a value out."""
    if by_llm.data is None or any(check.name == "schema" and check.outcome == "failed" for check in by_llm.checks):
        return by_rules
    _complete(by_llm, by_rules)
    # A statement may list its rows twice, which only its own look for unused rows knows.
    is_statement = "transactions" in by_llm.data
    by_llm.checks = [check for check in by_llm.checks if check.outcome == "failed" and not is_statement]
    kind.check(context, by_llm)
    _weigh_against(by_llm, by_rules)

    rechecked = kind.findings(context, by_rules)
    by_llm.doubts += [doubt for doubt in by_rules.doubts if doubt not in rechecked.doubts]
    by_llm.warnings += [notice for notice in by_rules.warnings if notice not in rechecked.warnings]
    own = {check.name for check in rechecked.checks}
    by_llm.checks += [check for check in by_rules.checks if check.name not in own]
    return by_llm if _loses_nothing(by_llm, by_rules) and _faults(by_llm) < _faults(by_rules) else by_rules


def _complete(by_llm: Structured, by_rules: Structured) -> None:
    """An account's kind is the rules'. Each transaction belongs to the last account that starts before it."""
    by_llm.document_type, data = by_rules.document_type, by_llm.data
    if "transactions" not in data:
        return
    for index, account in enumerate(data["accounts"]):
        place = f"/accounts/{index}/kind"
        is_known = place in by_rules.citations and len(data["accounts"]) == len(by_rules.data["accounts"])
        data["accounts"][index] = {"kind": value_at(by_rules.data, place) if is_known else None, **account}
        by_llm.citations |= {place: deepcopy(by_rules.citations[place])} if is_known else {}
    firsts: dict[tuple[str, ...], tuple[int, ...]] = {}
    for place, citation in by_llm.citations.items():
        if citation.origin == "printed" and not place.endswith("/kind"):
            holder, first = tuple(place.split("/")[1:3]), tuple(map(int, re.findall(r"\d+", citation.block_ids[0])))
            firsts[holder] = min(first, firsts.get(holder, first))
    starts = [first for holder, first in firsts.items() if holder[0] == "accounts"]
    for index, row in enumerate(data["transactions"]):
        account = max(bisect_right(starts, firsts.get(("transactions", str(index)), ())) - 1, 0)
        data["transactions"][index] = {"account": account, **row}


def _weigh_against(by_llm: Structured, by_rules: Structured) -> None:
    """A sum that holds, or the rules' coming to the same value, is evidence. So is their dissent."""
    in_sums = {term.block_id for each in by_llm.sums if each.holds for term in each.terms}
    known = {_identity(by_rules.data, place, citation): citation for place, citation in by_rules.citations.items()}
    for place, citation in by_llm.citations.items():
        if same := known.get(_identity(by_llm.data, place, citation)):
            kept = [reason for reason in citation.reasons if reason not in _LIFTED_BY_THE_RULES]
            citation.reasons = list(dict.fromkeys(kept + same.reasons))
        elif citation.origin == "printed" and _is_a_figure(by_llm.data, place) and citation.block_ids[0] in in_sums:
            citation.reasons = [reason for reason in citation.reasons if reason != "unconfirmed"]
        elif not _INDEX.search(place.removeprefix("/accounts/")) and place in by_rules.citations:
            citation.reasons = list(dict.fromkeys([*citation.reasons, "rival"]))


def _identity(data: Any, place: str, citation: Citation) -> tuple[Any, ...]:
    where = tuple(citation.block_ids) if citation.origin == "printed" and _INDEX.search(place) else ()
    return general(place), value_at(data, place), where


def _is_a_figure(data: Any, place: str) -> bool:
    return bool(re.fullmatch(r"-?\d+\.\d+", str(value_at(data, place))))


def _loses_nothing(by_llm: Structured, by_rules: Structured) -> bool:
    """Every check that ran still runs, over no fewer sums, and none that passed fails."""
    outcomes = {check.name: check.outcome for check in by_llm.checks}
    allowed = {"passed": ("passed",), "failed": ("passed", "failed")}
    keeps_checks = all(outcomes.get(c.name) in allowed[c.outcome] for c in by_rules.checks if c.outcome in allowed)
    return keeps_checks and Counter(s.check for s in by_rules.sums) <= Counter(s.check for s in by_llm.sums)


def _faults(structured: Structured) -> tuple[int, int]:
    failed = sum(check.outcome == "failed" for check in structured.checks)
    return failed + len(set(structured.doubts)), sum(bool(each.reasons) for each in structured.citations.values())

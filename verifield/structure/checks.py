"""Turns sums and lists of faults into the checks of a result."""

from collections.abc import Iterable, Sequence

from verifield.model.data import Check
from verifield.structure.builder import money
from verifield.structure.outcome import Sum


def check_sums(name: str, sums: Iterable[Sum], claim: str) -> Check:
    """One check over the sums of this name. `claim` is what they state: "Net plus tax equals the total".

    A failure names the blocks of the sums that fail, and the size of the first gap.
    """
    own = [each for each in sums if each.check == name]
    if not own:
        return Check(name=name, outcome="not_run", detail=f"{claim}: the document doesn't print what this needs.")
    failed = [each for each in own if not each.holds]
    if not failed:
        return Check(name=name, outcome="passed", detail=f"{claim}{f' ({len(own)} sums)' if len(own) > 1 else ''}.")
    gap = money(abs(failed[0].gap))
    share = f"{len(failed)} of {len(own)} sums fail, the first by" if len(own) > 1 else "off by"
    block_ids = list(dict.fromkeys(term.block_id for each in failed for term in each.terms))
    return Check(name=name, outcome="failed", detail=f"{claim}: {share} {gap}.", block_ids=block_ids, gap=gap)


def check_faults(name: str, faults: Sequence[Sequence[str]], passed: str, failed: str) -> Check:
    """Each fault is its blocks' ids. `failed` may hold `{count}`."""
    if not faults:
        return Check(name=name, outcome="passed", detail=passed)
    block_ids = list(dict.fromkeys(block_id for fault in faults for block_id in fault))
    return Check(name=name, outcome="failed", detail=failed.format(count=len(faults)), block_ids=block_ids)

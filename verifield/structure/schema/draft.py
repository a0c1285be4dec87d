"""All chunks' replies as one document's data, with what is wrong with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from verifield.layout.text import Run
from verifield.structure.pointers import pointer
from verifield.structure.schema.claims import Claim, Claims, Problem, Reader
from verifield.structure.schema.computing import Computer
from verifield.structure.schema.copying import Unusable
from verifield.structure.schema.coverage import unused_rows
from verifield.structure.schema.evidence import Evidence, entries_of
from verifield.structure.schema.listing import Listing
from verifield.structure.schema.paths import Path
from verifield.structure.schema.places import position
from verifield.structure.schema.prompt import Reply
from verifield.structure.schema.source import Json, errors
from verifield.structure.schema.terms import name_terms, specific
from verifield.structure.schema.tree import Tree, build


@dataclass(slots=True)
class Draft:
    tree: Tree
    unusable: list[Problem]
    unused: list[Run]
    overlooked: dict[str, Run]
    """Values that are left out, though the page labels one so."""
    misfits: dict[str, str]
    """By pointer, the schema's keyword that the data breaks."""
    problems: list[Problem]
    """All that a repair might mend."""


def draft(reader: Reader, listing: Listing, schema: Json, replies: Sequence[Reply | str]) -> Draft:
    """A reply that is a string says why it couldn't be read."""
    found, evidence = Claims(), Evidence(reader)
    for number, (reply, chunk) in enumerate(zip(replies, listing.chunks, strict=True)):
        own = Claims(problems=[Problem(number, reply)]) if isinstance(reply, str) else reader.read(reply, chunk, number)
        found.values += own.values
        found.computed += own.computed
        found.problems += own.problems
    claims = _one_for_each_path(_with_their_entries(found, reader), evidence)
    evidence.weigh(claims)
    claims += _computed(found, claims, reader, evidence)

    tree, unused = build(reader.shape, claims), unused_rows(reader, claims)
    taken = {position(claim.runs[0]) for claim in claims if claim.origin == "printed"}
    overlooked = {
        target.general: copy.run
        for target in tree.absent
        if target.shape.kind != "text" or specific(name_terms(*target.names)) or len(name_terms(*target.names)) > 1
        if (copy := next((c for c in evidence.labelling.candidates(target) if position(c.run) not in taken), None))
    }
    misfits = {pointer(list(error.absolute_path)): str(error.validator) for error in errors(schema, tree.data)}
    for place in tree.missing:
        misfits.pop(place, None)
    result = Draft(tree, found.problems, unused, overlooked, misfits, list(found.problems))
    _word_problems(result, listing)
    return result


def _with_their_entries(found: Claims, reader: Reader) -> list[Claim]:
    """An inference can't make an entry by itself. One under a number goes to the row that it is drawn from."""
    entries, claims = entries_of(found.values), []
    for claim in found.values:
        target = claim.target
        if claim.origin == "inferred" and target.entry not in ((), target.path) and target.entry not in entries:
            if spot := reader.places.spot(claim.runs[0]):
                claim.target = target.in_entry(len(target.entry) - 1, spot.grid.row_id(spot.row))
            if claim.target.entry not in entries:
                text = f"{target.general}: something is inferred for an entry that has no printed value."
                found.problems += [Problem(target.chunk, text, target.general)] * (spot is None)
                continue
        claims.append(claim)
    return claims


def _one_for_each_path(claims: list[Claim], evidence: Evidence) -> list[Claim]:
    """Chunks may each offer a value. The one that its label confirms wins, and equals are rivals."""

    def weakness(claim: Claim) -> tuple[bool, bool]:
        is_printed = claim.origin == "printed"
        return not is_printed, is_printed and not evidence.labelling.confirms(claim.target, claim.runs[0])

    offers: dict[Path, list[Claim]] = {}
    for claim in claims:
        offers.setdefault(claim.target.path, []).append(claim)
    chosen = []
    for own in offers.values():
        best = own[0] if len(own) == 1 else min(own, key=weakness)
        if any(other.value != best.value and (best.target.entry or weakness(other) == weakness(best)) for other in own):
            best.doubts.append("rival")
        chosen.append(best)
    return chosen


def _computed(found: Claims, claims: list[Claim], reader: Reader, evidence: Evidence) -> list[Claim]:
    """What is printed goes before what is computed. Each chunk may name its own columns for the same sum."""
    if not found.computed:
        return []
    computer, taken = Computer(reader, claims), {claim.target.path for claim in claims}
    recipes = {target.path: (target, recipe) for target, recipe in reversed(found.computed)}
    computed = []
    for path, (target, recipe) in recipes.items():
        same = [other for each, other in found.computed if each.path == path and other.op == recipe.op]
        merged = recipe.model_copy(update={"of": list(dict.fromkeys(name for other in same for name in other.of))})
        try:
            computed += [claim for claim in computer.compute(target, merged) if claim.target.path not in taken]
        except Unusable as problem:
            found.problems += [Problem(target.chunk, f"{target.general}: {problem}.", target.general)] * (
                path not in taken
            )
    for claim in computed:
        claim.doubts += ["rival"] * (not claim.target.entry and evidence.has_rival(claim))
    return computed


def _word_problems(draft: Draft, listing: Listing) -> None:
    def about(run: Run, text: str) -> None:
        listed_as, chunk = listing.find(run)
        draft.problems.append(Problem(chunk, text.replace("@", listed_as, 1)))

    for run in draft.unused:
        about(run, "@ looks like an entry of a list, but none uses all of it.")
    for path, run in draft.overlooked.items():
        about(run, f"@ seems to hold {path}, which is left out.")
    for claim in draft.tree.claims.values():
        if "may_be_a_total" in claim.doubts and claim.origin == "printed":
            about(claim.runs[0], "@ looks like a total or a balance. If it is, skip it.")
    for place, keyword in draft.misfits.items():
        if misfit := draft.tree.claims.get(place):
            about(misfit.runs[0], f"The value at @ breaks the schema's {keyword} for {misfit.target.general}.")
    holders = {place.rpartition("/")[0]: claim for place, claim in draft.tree.claims.items() if claim.target.entry}
    for place in draft.tree.missing:
        holder, _, name = place.rpartition("/")
        if holder in holders:
            about(holders[holder].runs[0], f"The entry at @ lacks its required {name}.")
        elif place not in draft.overlooked:
            ends = sorted({0, len(listing.chunks) - 1})
            draft.problems += [Problem(chunk, f"{place or '/'} is required, but missing.") for chunk in ends]

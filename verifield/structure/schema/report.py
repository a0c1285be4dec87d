"""What a draft comes to: its data, and in checks and doubts all that is still wrong with it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from verifield.model.geometry import BoundingBox
from verifield.model.page import Notice
from verifield.structure.checks import check_faults
from verifield.structure.context import Context
from verifield.structure.outcome import Structured
from verifield.structure.schema.claims import Reader
from verifield.structure.schema.draft import Draft
from verifield.structure.schema.places import Places
from verifield.structure.schema.shape import Shape

_MOST_NAMED = 5
_ADDRESSES_A_MODEL = re.compile(
    r"\b(?:ignor|disregard|forget|overrid|vergiss|oubli|olvid|negeer)\w*\b.{0,40}\b(?:instru[ck]|prompt|anweisung|consigne)"
    r"|\b(?:note|message|instructions?) (?:to|for) (?:\w+ ){0,2}(?:AI|LLM|model|assistant|parser|extractor)s?\b"
    r"|\b(?:system prompt|language model)\b|\b(?:AI|LLM|assistant): |(?-i:\b(?:p\d+b\d+|t\d+r\d+c\d+)\b)",
    re.IGNORECASE,
)


def report(best: Draft, reader: Reader) -> Structured:
    tree, context = best.tree, reader.places.context
    citations = {
        place: replace(citation, reasons=[*citation.reasons, "schema"]) if place in best.misfits else citation
        for place, citation in tree.citations.items()
    }
    misfits = _listed(f"{place or '/'} ({keyword})" for place, keyword in best.misfits.items())
    checks = [
        check_faults(
            "schema",
            [citations[place].block_ids if place in citations else [] for place in [*best.misfits, *tree.missing]],
            "The data fits the schema.",
            "{count} values are missing or break the schema",
        ),
        check_faults(
            "rows_used",
            [run.block_ids for run in best.unused],
            "No row that looks like an entry of a list is left out.",
            "{count} rows or cells look like part of a list, but no value comes from them.",
        ),
    ]
    if checks[0].outcome == "failed":
        checks[0].detail += f": {misfits}." if misfits else "."
    return Structured(
        data=tree.data,
        citations=citations,
        checks=checks,
        warnings=list(_steering(context)),
        doubts=list(_doubts(best, reader)),
        table_areas=_table_areas(best, reader.places),
    )


def _doubts(best: Draft, reader: Reader) -> Iterator[str]:
    if not best.tree.claims:
        yield "Nothing that the schema asks for was found."
    if best.tree.missing:
        yield f"Required, but not found: {_listed(place or '/' for place in best.tree.missing)}."
    if best.overlooked:
        yield f"Left out, though the page seems to give it: {_listed(best.overlooked)}."
    if best.unusable:
        paths = _listed(problem.path for problem in best.unusable if problem.path)
        yield f"Part of the LLM's answer couldn't be used{f', for {paths}' * bool(paths)}."
    listed = [claim for claim in best.tree.claims.values() if claim.target.entry]
    if not listed and _has_a_list(reader.shape):
        grids = reader.places.grids.values()
        if any(any(grid.headings) and len(grid.rows) > len(reader.summing(grid)) for grid in grids):
            yield "Every list is empty, though the document has a table."


def _has_a_list(shape: Shape) -> bool:
    return shape.item is not None or any(map(_has_a_list, shape.properties.values()))


def _steering(context: Context) -> Iterator[Notice]:
    """A second line of defence, for the crude cases. The first is that every value needs evidence."""
    for page in context.layout.pages:
        if row := next((row for row in page.rows if _ADDRESSES_A_MODEL.search(row.text)), None):
            detail = f"Text on page {row.page_number} seems to give instructions to a model."
            yield Notice(code="instructions_on_page", detail=detail, bounding_box=row.bounding_box, needs_review=True)


def _table_areas(best: Draft, places: Places) -> list[BoundingBox]:
    spots = (places.spot(claim.runs[0]) for claim in best.tree.claims.values() if claim.target.entry)
    boxes: dict[tuple[str, int], list[BoundingBox]] = {}
    for grid in dict.fromkeys(spot.grid for spot in spots if spot):
        for cell in (cell for row in grid.rows for cell in row if cell):
            boxes.setdefault((grid.id, cell.page_number), []).append(cell.bounding_box)
    return [BoundingBox.on_page(page_number, own) for (_, page_number), own in boxes.items()]


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - _MOST_NAMED} more" if len(distinct) > _MOST_NAMED else ""
    return ", ".join(distinct[:_MOST_NAMED]) + more

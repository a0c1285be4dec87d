"""Applies the decisions on `data`: values that are set, confirmed or removed, and rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from verifield.model.data import Citation
from verifield.model.geometry import BoundingBox
from verifield.model.page import TextBlock
from verifield.model.review import AddRow, Anchor, ConfirmValue, DataAction, Decision, Remove, SetValue
from verifield.review.anchors import Blocks
from verifield.structure.builder import Builder
from verifield.structure.outcome import Structured
from verifield.structure.pointers import as_index, blocks_by_entry, child, is_within, pointer, steps_of, value_at
from verifield.structure.schema.source import Json, errors

Path = list[str | int]


class _Adrift(Exception):
    """What the decision is about isn't in this reading."""


class _NoSuchEntry(_Adrift):
    pass


class Editor:
    def __init__(self, structured: Structured, blocks: Blocks, own_schema: Json | None) -> None:
        self._structured, self._blocks, self._own_schema = structured, blocks, own_schema
        self._settled: list[tuple[Decision, Citation]] = []
        self._citing: dict[str, dict[str, set[int]]] = {}
        """For the lists that were searched: the entries that cite each block."""
        self.assigned: set[str] = set()
        """The blocks for which a person typed a value."""

    def apply(self, decisions: Iterable[Decision]) -> None:
        for decision in decisions:
            if isinstance(decision.action, DataAction):
                try:
                    self._apply(decision, decision.action)
                except _Adrift as adrift:
                    is_gone = isinstance(adrift, _NoSuchEntry) and isinstance(decision.action, Remove)
                    decision.state = "moot" if is_gone else "unanchored"
        places = {id(citation): place for place, citation in self._structured.citations.items()}
        for decision, citation in self._settled:
            decision.pointers += [places[id(citation)]] if id(citation) in places else []

    def _apply(self, decision: Decision, action: ConfirmValue | SetValue | AddRow | Remove) -> None:
        if (blocks := self._blocks.unchanged(decision.anchors)) is None or self._structured.data is None:
            raise _Adrift
        cited = {anchor.block_id: (anchor, block) for anchor, block in zip(decision.anchors, blocks, strict=True)}
        path = self._path(action.pointer, decision.entries, inserts=isinstance(action, AddRow))
        match action:
            case ConfirmValue():
                self._confirm(decision, pointer(path), blocks)
            case SetValue():
                self._set(decision, path, action.value, [cited[block_id] for block_id in action.block_ids])
            case AddRow():
                sources = {name: [cited[id_] for id_ in member.block_ids] for name, member in action.values.items()}
                path = self._make_room(path, sources)
                for name, member in action.values.items():
                    self._set(decision, [*path, name] if name else path, member.value, sources[name])
            case Remove():
                self._remove(path)
        decision.block_ids = [block.id for block in blocks]
        if not isinstance(action, ConfirmValue):
            self._citing.clear()

    def _path(self, given: str, entries: list[list[Anchor]], inserts: bool) -> Path:
        """Each index is replaced by the one that its entry has now. A new row is anchored by the one before it."""
        steps, anchored = steps_of(given), iter(entries)
        path: Path = []
        holder = self._structured.data
        for number, step in enumerate(steps, 1):
            if inserts and number == len(steps):
                before = next(anchored, None)
                size = len(holder or [])
                index = size if (wanted := as_index(step)) is None else wanted
                return [*path, 0 if before is None else self._entry(pointer(path), before, index - 1, size) + 1]
            if not isinstance(holder, list):
                if holder is not None and not isinstance(holder, dict):
                    raise _Adrift
                path.append(step)
            elif (wanted := as_index(step)) is None:
                raise _Adrift
            else:
                path.append(self._entry(pointer(path), next(anchored, []), wanted, len(holder)))
            holder = child(holder, path[-1])
        if next(anchored, None) is not None:  # a list has gone
            raise _Adrift
        return path

    def _entry(self, list_pointer: str, anchors: list[Anchor], former: int, size: int) -> int:
        if list_pointer not in self._citing:
            self._citing[list_pointer] = defaultdict(set)
            for index, block_ids in blocks_by_entry(self._structured.citations, list_pointer).items():
                for block_id in block_ids:
                    self._citing[list_pointer][block_id].add(index)
        citing = self._citing[list_pointer]
        if not anchors:
            if former >= size or any(former in indexes for indexes in citing.values()):
                raise _Adrift
            return former
        found = [block for anchor in anchors if (block := self._blocks.at(anchor))]
        votes = Counter(index for block in found for index in citing.get(block.id, ()))
        if not votes:
            raise _NoSuchEntry if len(found) == len(anchors) else _Adrift
        most = max(votes.values())
        best = [index for index, count in votes.items() if count == most]
        # A date or a heading that several rows share doesn't make one of them the reviewer's.
        if 2 * most <= len(anchors) or (len(best) > 1 and former not in best):
            raise _Adrift
        return best[0] if len(best) == 1 else former

    def _confirm(self, decision: Decision, place: str, blocks: list[TextBlock]) -> None:
        citation = self._structured.citations.get(place)
        is_same = value_at(self._structured.data, place) == decision.seen
        if not (citation and is_same and set(citation.block_ids) == {block.id for block in blocks}):
            raise _Adrift
        self._settled.append((decision, citation))

    def _set(self, decision: Decision, path: Path, value: Any, sources: list[tuple[Anchor, TextBlock]]) -> None:
        builder, place = Builder(), pointer(path)
        builder.data = self._structured.data
        builder.put(path, value)
        self._structured.citations.pop(place, None)
        if value is None:
            return
        citation = Citation([block.id for _, block in sources], None, "printed" if sources else "inferred")
        if sources:
            number = sources[0][0].page_number
            on_first_page = [block for anchor, block in sources if anchor.page_number == number]
            citation.bounding_box = BoundingBox.on_page(number, on_first_page)
        self._structured.citations[place] = citation
        self.assigned.update(citation.block_ids)
        self._settled.append((decision, citation))

    def _make_room(self, path: Path, sources: dict[str, list[tuple[Anchor, TextBlock]]]) -> Path:
        """Returns the new row's path. It takes the place of the same row, if a new reading has found that."""
        *above, index = path
        assert isinstance(index, int)
        builder, list_pointer, citations = Builder(), pointer(above), self._structured.citations
        builder.data = self._structured.data
        if value_at(builder.data, list_pointer) is None:
            builder.put(above, [])
        if not isinstance(rows := value_at(builder.data, list_pointer), list):
            raise _Adrift
        wanted = {pointer([name] if name else []): {b.id for _, b in own} for name, own in sources.items() if own}
        for row in range(len(rows)):
            theirs = ((citations.get(f"{list_pointer}/{row}{member}"), ids) for member, ids in wanted.items())
            if 2 * sum(citation is not None and set(citation.block_ids) == ids for citation, ids in theirs) > len(
                wanted
            ):
                return [*above, row]
        rows.insert(index, self._blank_row(rows, list_pointer, max(0, index - 1)))
        self._shift(list_pointer, index, 1)
        return path

    def _blank_row(self, rows: list[Any], list_pointer: str, neighbour: int) -> dict[str, Any]:
        """It has its neighbour's members, and the values that aren't from the page, such as an account's index."""
        if self._own_schema or not rows or not isinstance(model := rows[neighbour], dict):
            return {}
        place, citations = f"{list_pointer}/{neighbour}", self._structured.citations
        return {
            name: value if isinstance(value, int) and place + pointer([name]) not in citations else None
            for name, value in model.items()
        }

    def _remove(self, path: Path) -> None:
        structured, place, (*above, last) = self._structured, pointer(path), path
        holder = value_at(structured.data, pointer(above))
        structured.citations = {at: cited for at, cited in structured.citations.items() if not is_within(at, place)}
        if isinstance(last, int):
            del holder[last]
            self._shift(pointer(above), last, -1)
        elif holder and last in holder:
            holder[last] = [] if isinstance(holder[last], list) else None
            if self._own_schema and any(
                list(e.absolute_path) == path for e in errors(self._own_schema, structured.data)
            ):
                del holder[last]

    def _shift(self, list_pointer: str, first: int, by: int) -> None:
        def shifted(place: str) -> str:
            if not place.startswith(f"{list_pointer}/"):
                return place
            index, slash, rest = place[len(list_pointer) + 1 :].partition("/")
            return f"{list_pointer}/{int(index) + by}{slash}{rest}" if int(index) >= first else place

        self._structured.citations = {shifted(place): cited for place, cited in self._structured.citations.items()}

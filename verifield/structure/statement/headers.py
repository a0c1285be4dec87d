"""The titles over a table's columns, and the headings over its sections."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verifield.layout.text import Run
from verifield.structure.labels import Found
from verifield.structure.statement.lines import Line
from verifield.structure.statement.words import COLUMNS, FIGURES, SECTIONS

DATE_ROLES = ("transaction_date", "posting_date", "date", "value_date")
VALUE_ROLES = ("debit", "credit", "amount", "first", "second", "fee")
"""`first` and `second` are a pair of debit and credit columns of which no title says which is which."""
MONEY_ROLES = (*VALUE_ROLES, "balance")

_STACKED = 1.65
"""Lines whose middles are no further apart than this may be one header."""
_LONGEST_HEADER, _LONGEST_HEADING = 40, 9


@dataclass(frozen=True, slots=True)
class Title:
    role: str | None
    x: float
    right: float

    def overlap(self, x: float, right: float) -> float:
        return min(self.right, right) - max(self.x, x)


@dataclass(frozen=True, slots=True)
class Header:
    titles: list[Title]
    last: int
    """The index of its last line."""

    @property
    def roles(self) -> list[str | None]:
        return [title.role for title in self.titles]


def read_header(lines: Sequence[Line], index: int) -> Header | None:
    line = lines[index]
    if line.amounts or line.dates or not 2 <= len(line.row.words) <= _LONGEST_HEADER or not _has_titles(line):
        return None
    stacks, last = [[run] for run in line.row.runs], index
    for step in (-1, 1):
        for other in (index + step, index + 2 * step):
            if not 0 <= other < len(lines) or not _is_stacked(lines[other], lines[other - step], line):
                break
            _stack(stacks, lines[other].row.runs)
            last = max(last, other)
    titles = sorted((title for stack in stacks for title in _titles(stack)), key=lambda title: title.x)
    # `Valor` heads the amounts in Portuguese, and the value dates in Spanish.
    value = "value_date" if any(title.role in VALUE_ROLES for title in titles) else "amount"
    titles = [replace(title, role=value) if title.role == "value" else title for title in titles]
    roles = {title.role for title in titles}
    has_date, has_money = not roles.isdisjoint(DATE_ROLES), not roles.isdisjoint(MONEY_ROLES)
    if "description" in roles:
        return Header(titles, last) if has_date or has_money else None
    # `Closing date | Previous balance | New balance` heads a summary.
    is_summary = any(found.kind == "opening" or found.phrase == "new balance" for found in FIGURES.find(line.row.text))
    return Header(titles, last) if has_date and has_money and not is_summary else None


def section_kind(text: str) -> str | None:
    """What a heading says of the rows under it: a kind of `SECTIONS`."""
    if text.count(" ") >= _LONGEST_HEADING:
        return None
    kinds = [found.kind for found in SECTIONS.find(text) if found.kind != "unrelated"]
    if "daily" in kinds and "mixed" not in kinds:
        return "daily"
    if "aside" in kinds:
        return "aside"
    if "credit" in kinds and ("debit" in kinds or "charges" in kinds):
        return "mixed"
    return next((kind for kind in ("credit", "debit", "charges", "payments", "mixed") if kind in kinds), None)


def _has_titles(line: Line) -> bool:
    """Whether it names two columns, and is no sentence."""
    found = [(run, COLUMNS.find(run.text)) for run in line.row.runs if len(run.words) <= 12]
    titled = [run for run, labels in found if labels]
    if len(line.row.runs) == 2 and SECTIONS.whole(line.row.runs[0].text) not in (None, "mixed"):
        return False
    if len(titled) > 1:
        return 2 * len(titled) >= len(line.row.runs) or len(titled) > 2
    labels = [label for _, each in found for label in each]
    return len(labels) > 2 and sum(label.end - label.start + 1 for label in labels) > 0.75 * len(line.row.text)


def _is_stacked(line: Line, neighbour: Line, main: Line) -> bool:
    if line.page_number != main.page_number or abs(line.gap_below(neighbour)) > _STACKED:
        return False
    runs = line.row.runs
    if line.amounts or line.dates or any(len(run.words) > 4 for run in runs):
        return False
    if runs[0].x > main.row.runs[0].right and len(main.row.runs) > 1 and runs[0].x > main.row.runs[1].right:
        return True
    return section_kind(runs[0].text) is None and all(COLUMNS.find(run.text) for run in runs[:1])


def _stack(stacks: list[list[Run]], runs: list[Run]) -> None:
    for run in runs:
        under = [stack for stack in stacks if stack[0].overlap_x(run) > 0]
        if len(under) == 1:
            under[0].append(run)
        elif not under:
            stacks.append([run])


def _titles(stack: list[Run]) -> Iterator[Title]:
    whole = Run.joining(sorted(stack, key=lambda run: run.y))
    groups = _grouped(whole.text, COLUMNS.find(whole.text))
    if len(stack) > 1 and len(groups) > 1:
        # Titles one above the other, as in `Date / Value date`, are of one column.
        main = _grouped(stack[0].text, COLUMNS.find(stack[0].text))
        whole, groups = (stack[0], main) if len(main) > 1 else (whole, groups[:1])
    if len(groups) <= 1:
        yield Title(groups[0].kind if groups else None, whole.x, whole.right)
        return
    for group in groups:
        part = whole.span(group.start, group.end)
        yield Title(group.kind, part.x, part.right)


def _grouped(text: str, labels: list[Found]) -> list[Found]:
    """Words of one title, such as `Debit amount`, as against titles that stand a space apart."""
    groups: list[Found] = []
    for label in labels:
        role = _combined(groups[-1].kind, label.kind, text[groups[-1].end : label.start]) if groups else None
        if role:
            groups[-1] = groups[-1]._replace(kind=role, end=label.end)
        else:
            groups.append(label)
    return groups


def _combined(first: str, second: str, between: str) -> str | None:
    pair, is_linked = {first, second}, bool(between.strip())
    if first == second:
        return first if first not in DATE_ROLES or is_linked else None
    if pair == {"debit", "credit"}:
        return "amount" if is_linked else None
    if "amount" in pair and pair & {"debit", "credit", "fee"}:
        return second if first == "amount" else first
    if pair == {"amount", "balance"}:
        return "balance" if first == "balance" else None
    if "date" in pair and pair <= set(DATE_ROLES) and not is_linked:
        return first if second == "date" else None
    if first in MONEY_ROLES and second in ("side", "other", "reference"):
        return first
    if pair == {"fee", "debit"}:
        return "debit" if is_linked else None
    if pair <= {"description", "reference", "other"} or (first, second) == ("fee", "description"):
        return "description" if "description" in pair else first
    if first in ("reference", "other") and second in MONEY_ROLES and is_linked:
        return second
    return first if is_linked else None

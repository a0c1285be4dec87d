import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.layout.sheets import Sheet, prose
from verifield.layout.analyse import analyse
from verifield.layout.order import reading_order
from verifield.layout.rows import lay_out
from verifield.model.geometry import Box
from verifield.model.page import Reading

ANGLES = [0, 3.5, -10, 90, 180, -90, 94]


def runs_of(page):
    return [[run.text for run in row.runs] for row in lay_out(page).rows]


def in_order(sheet, degrees=0.0):
    blocks = sheet.page(degrees).text_blocks
    random.Random(1).shuffle(blocks)
    return [blocks[index].text for index in reading_order([block.polygon for block in blocks], degrees)]


@pytest.mark.parametrize("degrees", ANGLES)
def test_rows_are_upright_and_boxes_are_on_the_page(degrees):
    page = Sheet().lines([50, -550], "Opening balance|10.00", "Closing balance|12.50").page(degrees)
    first, second = lay_out(page).rows
    assert (first.text, second.text) == ("Opening balance 10.00", "Closing balance 12.50")
    assert first.runs[0].width == pytest.approx(14 * 4.6 + 2.6, abs=0.1)
    amount, block = second.runs[1].bounding_box, page.text_blocks[3]
    assert (amount.x, amount.y, amount.width, amount.height) == (block.x, block.y, block.width, block.height)


def test_rows_follow_a_curled_page():
    rows = [f"A long name of item {n}|{n}.00" for n in range(20)]
    assert runs_of(Sheet().lines([100, -500], *rows).page(bend=0.015)) == [row.split("|") for row in rows]


def test_a_cell_centred_beside_two_lines_joins_neither():
    sheet = Sheet().lines([50], "first line", "second line")
    sheet.put(300, 66, "5.00")
    assert runs_of(sheet.page()) == [["first line"], ["5.00"], ["second line"]]


def test_runs_part_at_leaders_and_double_spaces():
    sheet = Sheet().lines([50], "Total ........ 5.00", "Tax......0.40", "Name  Ann Lee", "Wait... what")
    assert runs_of(sheet.page()) == [["Total", "5.00"], ["Tax", "0.40"], ["Name", "Ann Lee"], ["Wait... what"]]


def test_text_layer_boxes_that_hug_the_ink_get_one_height():
    sheet = Sheet()
    for block in sheet.put(50, 60, "12.50", height=7.2), sheet.put(150, 60, "Payment", height=9.3):
        block.readings.append(Reading("text_layer", None, block.text, 1.0))
    digits, word = lay_out(sheet.page()).runs
    assert (digits.y, digits.height) == pytest.approx((word.y, word.height))


def test_span_gives_the_characters_and_a_box_that_holds_them():
    page = Sheet().lines([50, 300], "Invoice No:4711 of|today").page()
    (row,) = lay_out(page).rows
    number = row.span(row.text.index("4711"), row.text.index(" of"))
    assert (number.text, number.block_ids) == ("4711", ["p1b1"])
    assert number.bounding_box.x == pytest.approx(page.text_blocks[0].words[1].x)
    assert row.span(16, len(row.text)).block_ids == ["p1b1", "p1b2"]


def test_neighbours():
    layout = lay_out(Sheet().lines([50, 200, 300], "a one|b|c", "d||e").skip(60).lines([50], "far").page())
    a, b, c, d, e, _ = layout.runs
    assert [run.text for run in layout.right_of(a.span(0, 1))] == ["one", "b", "c"]
    assert [run.text for run in layout.left_of(c)] == ["b", "a one"]
    assert (layout.below(a), layout.below(b), layout.below(d), layout.above(e)) == (d, None, None, c)


@pytest.mark.parametrize("degrees", ANGLES)
@pytest.mark.parametrize("xs", [[50, 300], [20, 240, 460]])
def test_columns_of_prose_are_read_one_after_the_other(degrees, xs):
    columns = [prose(6, 10 * n) for n in range(len(xs))]
    title, closing = "A title that runs right across " * 4 + "it", "A closing line that runs across " * 4 + "it"
    sheet = Sheet().lines([30], title).lines(xs, *map("|".join, zip(*columns, strict=True))).lines([30], closing)
    assert in_order(sheet, degrees) == [title, *(line for column in columns for line in column), closing]


def test_tables_are_read_row_by_row_however_long_their_text():
    rows = [f"03/0{n}|{prose(1, n)[0]}|{prose(1, n + 9)[0]}|{n}.00" for n in range(1, 8)]
    assert in_order(Sheet().lines([10, 60, 290, -560], *rows)) == "|".join(rows).split("|")
    rows = [f"{prose(1, n)[0]}|{n}.00" for n in range(1, 8)]
    assert in_order(Sheet().lines([60, -560], *rows)) == "|".join(rows).split("|")


def test_a_stamp_is_read_last():
    sheet = Sheet().lines([50, 300], "a|b", "c|d")
    sheet.stamp(120, 58, "RECEIVED", -25)
    assert in_order(sheet) == ["a", "b", "c", "d", "RECEIVED"]


TEXTS = ["", "-", "12.50", "1,204.00 CR", "03/04", "03/04 Shop 4.00", "Total:", ":", "a: b: c", "Date", "2019", "....."]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 6), st.integers(0, 16), st.sampled_from([*TEXTS, *prose(1)]), st.integers(0, 3)),
        max_size=45,
    ),
    st.lists(st.integers(0, 7), max_size=5, unique=True),
    st.lists(st.integers(0, 8), max_size=6, unique=True),
    st.sampled_from(ANGLES),
)
def test_any_page_gives_full_grids_of_its_own_words(blocks, xs, ys, degrees):
    sheets = [Sheet(1), Sheet(2)]
    for sheet in sheets:
        for x, y, text, size in blocks:
            sheet.put(10 + 70 * x, 8 * y, text, height=[10, 10, 6, 21][size])
        if xs and ys:
            sheet.grid([5 + 70 * x for x in sorted(xs)], [16 * y - 2 for y in sorted(ys)])
    pages = [sheet.page(degrees) for sheet in sheets]
    by_id = {block.id: block for page in pages for block in page.text_blocks}
    polygons = [block.polygon for block in pages[0].text_blocks]
    assert sorted(reading_order(polygons, degrees)) == list(range(len(blocks)))
    layout = analyse(pages)
    for table in layout.tables:
        assert len({len(row) for row in table.rows}) == 1
    cells = [(cell.text, cell) for table in layout.tables for row in table.rows for cell in row if cell.text]
    for text, item in cells + [(field.value, field) for field in layout.fields]:
        own = [by_id[block_id] for block_id in item.block_ids]
        assert all(any(word in block.text for block in own) for word in text.split())
        assert Box.union(own).shared_area(item.bounding_box) > 0.98 * item.bounding_box.area

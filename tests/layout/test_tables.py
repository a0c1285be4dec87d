import pytest

from tests.layout.sheets import Sheet, prose, tables_of
from verifield.layout.analyse import analyse

XS = [50, 110, -380, -450, -530]
HEADER = "Date|Description|Debit|Credit|Balance"
ROWS = [
    "03/01|Corner shop|4.20||95.80",
    "03/02|Salary for March||900.00|995.80",
    "03/03|Coffee|3.00||992.80",
    "03/03|Coffee|3.00||989.80",
]


@pytest.mark.parametrize("degrees", [0, 2.5, -10, 90, 180, -90])
@pytest.mark.parametrize("ruled", [False, True])
def test_a_table_between_paragraphs(degrees, ruled):
    wide = [f"{line} {line}" for line in prose(3)]
    sheet = Sheet().lines([50], *wide).skip(14).lines(XS, HEADER, *ROWS, pitch=14).skip(10).lines([50], *wide)
    if ruled:
        sheet.grid([45, 105, 320, 390, 460, 535], [108 + 14 * n for n in range(6)])
    assert tables_of(sheet, degrees=degrees) == [[HEADER, *ROWS]]


def test_identical_rows_and_unread_ink_keep_their_own_blocks():
    page = Sheet().lines(XS, HEADER, *["03/03|Coffee|3.00||1.00"] * 3, "03/04|Tea|?||2.00").page()
    (table,) = analyse([page]).tables
    assert table.header_rows == 1
    assert [row[2].block_ids for row in table.rows[1:]] == [["p1b8"], ["p1b12"], ["p1b16"], ["p1b20"]]
    assert [row[2].bounding_box.y for row in table.rows[1:]] == [72, 84, 96, 108]
    assert (table.rows[1][3].block_ids, table.rows[1][3].bounding_box) == ([], None)


@pytest.mark.parametrize("gap", [0, 6])
@pytest.mark.parametrize("amount_on", [0, 1, 2])
def test_a_description_of_several_lines_with_the_amount_on_any(amount_on, gap):
    sheet = Sheet().lines(XS, HEADER)
    for day in range(1, 4):
        lines = [f"03/0{day}|Transfer", "|To Ann Lee", "|Ref 7781"]
        lines[amount_on] += f"|{day}.00||9.00"
        sheet.skip(gap).lines(XS, *lines)
    rows = [f"03/0{day}|Transfer To Ann Lee Ref 7781|{day}.00||9.00" for day in range(1, 4)]
    assert tables_of(sheet) == [[HEADER, *rows]]


@pytest.mark.parametrize("line_count", [2, 3])
def test_date_and_amount_centred_beside_the_description(line_count):
    sheet, words = Sheet().lines(XS, HEADER), ["Transfer", "To Ann", "Ref X"][:line_count]
    for day in range(1, 4):
        top = sheet.skip(6).y
        sheet.lines(XS, *(f"|{word}" for word in words))
        for x, text in (50, f"03/0{day}"), (-380, "1.00"), (-530, "9.00"):
            sheet.put(x, top + 6 * (line_count - 1), text)
    assert tables_of(sheet) == [[HEADER, *(f"03/0{day}|{' '.join(words)}|1.00||9.00" for day in range(1, 4))]]


def test_a_value_date_under_the_booking_date():
    lines = [line for day in "123" for line in (f"03/0{day}|Transfer|1.00||9.00", f"04/0{day}|To Ann")]
    rows = [f"03/0{day} 04/0{day}|Transfer To Ann|1.00||9.00" for day in "123"]
    assert tables_of(Sheet().lines(XS, HEADER, *lines)) == [[HEADER, *rows]]


def test_date_and_description_one_space_apart():
    lines = [row.replace("|", " ", 1) for row in [HEADER, *ROWS]]
    (table,) = analyse([Sheet().lines([50, *XS[2:]], *lines).page()]).tables
    assert ["|".join(cell.text for cell in row) for row in table.rows] == [HEADER, *ROWS]
    date, description = table.rows[1][:2]
    assert date.block_ids == description.block_ids
    assert date.bounding_box.right < description.bounding_box.x


def test_a_block_that_spans_two_columns_is_split_at_its_words():
    sheet = Sheet().lines(XS, HEADER, *ROWS).lines([50, -380, -530], f"03/04|{'Long ' * 11}R881 12.00|977.80")
    assert tables_of(sheet)[0][-1] == f"03/04|{'Long ' * 11}R881|12.00||977.80"


def test_merged_date_cells_and_newest_first():
    rows = ["03/09|Rent|5.00||1.00", "|Water|2.00||6.00", "|Refund||3.00|8.00", "03/02|Shop|1.00||5.00"]
    assert tables_of(Sheet().lines(XS, HEADER, *rows)) == [[HEADER, *rows]]


@pytest.mark.parametrize("degrees", [0, -20])
def test_a_stamp_over_the_header(degrees):
    sheet = Sheet().lines(XS, HEADER, *ROWS)
    sheet.stamp(200, 52, "RECEIVED 12 MAR", degrees)
    assert tables_of(sheet) == [[HEADER, *ROWS]]


def test_the_same_rows_listed_twice_are_two_tables():
    sheet = Sheet().lines(XS, HEADER, *ROWS).skip(8).lines([50], "By type").lines(XS, HEADER, *ROWS[::-1])
    assert tables_of(sheet) == [[HEADER, *ROWS], [HEADER, *ROWS[::-1]]]


def test_spanning_and_wrapped_headings_with_sections():
    xs = [50, -250, -310, -390, -450]
    sheet = Sheet().lines([50], "Table 2. Output by region").rule(50, 450).lines([240, 380], "Goods|Services")
    sheet.rules += [((215, sheet.y), (310, sheet.y)), ((355, sheet.y), (450, sheet.y))]
    sheet.skip(2).lines(xs, "|Net||Net|", "Region|value|Share|value|Share").rule(50, 450)
    body = ["North||||", "Coast|1.5|20%|2.5|10%", "Hills|3.5|-|4.5|30%", "South||||"]
    sheet.lines(xs, *body, "Plains and the", "great lakes|5.5|60%|6.5|40%").rule(50, 450).lines([50], "Source: none")
    header = ["Region|Goods||Services|", "|Net value|Share|Net value|Share"]
    assert tables_of(sheet) == [[*header, *body, "Plains and the great lakes|5.5|60%|6.5|40%"]]
    assert analyse([sheet.page()]).tables[0].header_rows == 2


def test_a_grid_with_wrapped_and_spanning_cells():
    sheet = Sheet().grid([45, 150, 400], [58, 86, 142])
    sheet.rules += [((150, 72), (400, 72)), ((275, 72), (275, 142)), ((150, 114), (400, 114))]
    sheet.lines([50, 255], "|Coverage", pitch=14).lines([50, 155, 280], "Plan|Home|Abroad", pitch=14)
    sheet.lines([50, 155, 280], "|Fire and|Theft of", "Basic|Flood|Luggage", "|Glass|None", pitch=13.5)
    assert tables_of(sheet) == [
        ["Plan|Coverage|", "|Home|Abroad", "Basic|Fire and Flood|Theft of Luggage", "|Glass|None"]
    ]


def test_column_rules_around_an_unruled_body():
    sheet = Sheet().lines(XS, HEADER, *ROWS, pitch=14).grid([45, 105, 320, 390, 460, 535], [58, 72, 128])
    assert tables_of(sheet) == [[HEADER, *ROWS]]


def test_a_boxed_header_over_an_open_body():
    sheet = Sheet().lines(XS, "|Card|Money|Money|", HEADER).skip(4).lines(XS, *ROWS)
    sheet.grid([45, 105, 320, 390, 460, 535], [58, 84])
    assert tables_of(sheet) == [["Date|Card Description|Money Debit|Money Credit|Balance", *ROWS]]


def test_a_table_beside_a_column_of_prose():
    rows = ["Year|Sold|Kept", "First|10.5|3", "Second|11.5|4", "Third|12.5|5", "Fourth|13.5|6"]
    sheet = Sheet().lines([50], *prose(12))
    sheet.y = 75
    assert tables_of(sheet.lines([320, -430, -500], *rows, pitch=16.5)) == [rows]


def test_a_table_of_sentences_between_horizontal_rules():
    sheet = Sheet().rule(50, 520).lines([50, 300], "Risk|Remedy").rule(50, 520)
    rows = []
    for start in 0, 10:
        left, right = ([line.capitalize(), *rest] for line, *rest in (prose(3, start), prose(3, start + 5)))
        sheet.lines([50, 300], *map("|".join, zip(left, right, strict=True))).rule(50, 520)
        rows.append(f"{' '.join(left)}|{' '.join(right)}")
    assert tables_of(sheet) == [["Risk|Remedy", *rows]]


@pytest.mark.parametrize(
    "lines",
    [
        [f"•|{line}" for line in prose(5)],
        [f"{number}.|{line}" for number, line in enumerate(prose(5), 1)],
        [f"{a}||{b}" for a, b in zip(prose(6), prose(6, 6), strict=True)],
        ["Ann Lee||Example Bank", "1 High Street||PO Box", "Leeds||York"],
        ["40|Sold|80", "30|Kept|60", "20|Lost|40", "10||20", "0||0"],
    ],
    ids=["bullets", "numbered list", "two columns", "addresses", "chart"],
)
def test_what_only_lines_up_is_no_table(lines):
    assert tables_of(Sheet().lines([50, 75, 320], *lines)) == []


def shifted(by):
    return [x + by if x > 0 else x - by for x in XS]


@pytest.mark.parametrize("shift", [0, 35])
@pytest.mark.parametrize("header", [[], [HEADER]])
@pytest.mark.parametrize("later", [ROWS, ROWS[2:], ROWS[1:2]], ids=["all columns", "no credits", "one credit"])
def test_joined_across_pages(shift, header, later):
    first = Sheet(1).lines(XS, HEADER, *ROWS).skip(80).lines([50, -530], "Example Bank|Page 1 of 2")
    second = Sheet(2).lines([50], "Example Bank").skip(30).lines(shifted(shift), *header, *later)
    assert tables_of(first, second) == [[HEADER, *ROWS, *later]]


@pytest.mark.parametrize("header", [[], [HEADER]])
@pytest.mark.parametrize(
    ("end", "start"),
    [("03/04|Transfer to|1.00||9.00", "|Ann Lee"), ("03/04|Transfer to", "|Ann Lee|1.00||9.00")],
)
def test_a_row_split_by_a_page_break(header, end, start):
    sheets = Sheet(1).lines(XS, HEADER, *ROWS, end), Sheet(2).lines(XS, *header, start, *ROWS)
    assert tables_of(*sheets) == [[HEADER, *ROWS, "03/04|Transfer to Ann Lee|1.00||9.00", *ROWS]]
    cell = analyse([sheet.page() for sheet in sheets]).tables[0].rows[5][1]
    assert ([block_id[:2] for block_id in cell.block_ids], cell.bounding_box.page_number) == (["p1", "p2"], 1)


def test_carried_forward_rows_stay_rows_of_their_own():
    carried, brought = "|Carried forward|||989.80", "|Brought forward|||989.80"
    sheets = Sheet(1).lines(XS, HEADER, *ROWS, carried), Sheet(2).lines(XS, HEADER, brought, *ROWS)
    assert tables_of(*sheets) == [[HEADER, *ROWS, carried, brought, *ROWS]]


def test_a_new_title_or_other_columns_start_a_new_table():
    rows = ["Gas|Air|Water", "Argon|1.5|2.5", "Neon|3.5|4.5"]
    titles = ["Noble gases", "Other gases", "Other gases (continued)"]
    sheets = [Sheet(n).lines([50], title).skip(12).lines(XS[1:], *rows) for n, title in enumerate(titles, 1)]
    assert tables_of(*sheets, Sheet(4).lines(XS, HEADER, *ROWS)) == [rows, rows + rows[1:], [HEADER, *ROWS]]


def test_lowercase_labels_and_bracketed_numbers_start_rows():
    rows = ["Age|Change|Share", "under five|(1.32)|9.2", "five to nine|(6.04)|4.3", "ten or more|(7.10)|8.8"]
    sheet = Sheet().lines(XS[1:], rows[0]).rule(110, 450).lines(XS[1:], *rows[1:]).rule(110, 450)
    assert tables_of(sheet.lines(XS[1:], "All|(14.46)|22.3")) == [[*rows, "All|(14.46)|22.3"]]

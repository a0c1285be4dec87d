"""The text layer is used where it is what a person sees."""

import pymupdf
import pytest

from tests.pages.documents import (
    AMOUNT,
    AMOUNT_BOX,
    add_content,
    assert_at,
    embedded,
    encoded,
    ink_box,
    new_page,
    read,
    scan,
    texts,
    write,
)
from verifield.model.geometry import Box


@pytest.mark.parametrize("font", ["helv", "tiit", "cobo"])
def test_a_standard_font_needs_no_model(prepare, font):
    page = new_page()
    write(page, "Café total: (1,234.56) I0O1l", fontname=font)
    rendered = prepare(page)
    assert rendered.page.need is None
    assert texts(rendered.page.lines) == ["Café total: (1,234.56) I0O1l"]
    assert_at(rendered.page.lines[0].polygon, ink_box(rendered))


def test_lines_end_at_columns_whatever_the_order_of_drawing(prepare):
    page = new_page()
    for text, x in [("56.00", 220), ("payment", 79.5), ("Card", 50), ("12", 150), ("34", 168)]:
        write(page, text, x)
    page.draw_line((165.5, 45), (165.5, 65))
    write(page, "Fee     9.00", y=73, fontname="cour")
    lines = prepare(page).page.lines
    assert texts(lines) == ["Card payment", "12", "34", "56.00", "Fee", "9.00"]
    assert_at(lines[0].words[1], Box(80.2, 52, 44.5, 10.6))
    assert lines[0].words[1].bottom < lines[4].words[0].y


def test_letter_spacing_does_not_split_a_number(prepare):
    page = new_page(text="Total")
    add_content(page, "BT /helv 12 Tf 3 Tc 50 100 Td (EUR 1,234.56) Tj ET")
    assert texts(prepare(page).page.lines) == ["Total", "EUR 1,234.56"]


def test_a_footnote_mark_does_not_join_its_amount(prepare):
    page = new_page(text=AMOUNT)
    write(page, "2", x=96.8, y=55.5, size=7)
    assert sorted(texts(prepare(page).page.lines)) == [AMOUNT, "2"]


@pytest.mark.parametrize("shift", [0, 0.3, 0.8])
def test_text_drawn_twice_for_bold_counts_once(prepare, shift):
    page = new_page()
    for offset in (0, shift):
        write(page, "Bill 1,100.00 - I", x=50 + offset)
    rendered = prepare(page)
    lines, warnings = read(rendered)
    assert (texts(lines), warnings) == (["Bill 1,100.00 - I"], [])
    assert_at(lines[0].polygon, ink_box(rendered))


def test_text_drawn_in_two_clipped_bands_is_whole(prepare):
    page = new_page(text="Total")
    for band in ("0 104 300 50", "0 50 300 54"):
        add_content(page, f"q {band} re W n BT /helv 12 Tf 50 100 Td ({AMOUNT}) Tj ET Q")
    lines, warnings = read(prepare(page))
    assert (texts(lines), warnings) == (["Total", AMOUNT], [])


@pytest.mark.parametrize("mode", ["1 Tr 0.3 w", "2 Tr", "7 Tr"])
def test_outlined_and_painted_through_text_is_seen(prepare, mode):
    page = new_page(text="Total")
    fill = "0 0 1 rg 0 0 300 200 re f" if mode == "7 Tr" else ""
    add_content(page, f"q BT {mode} /helv 12 Tf 50 100 Td ({AMOUNT}) Tj ET {fill} Q")
    prepared = prepare(page).page
    assert (texts(prepared.lines), prepared.need) == (["Total", AMOUNT], None)


def test_white_on_dark_and_highlighted_text_is_seen(prepare):
    page = new_page()
    page.draw_rect((40, 45, 200, 65), fill=(0, 0, 0.4))
    write(page, AMOUNT, color=(1, 1, 1))
    write(page, "Overdue 20.00", y=100, color=(0.8, 0.8, 0.8))
    page.add_highlight_annot(pymupdf.Rect(48, 88, 140, 104))
    lines, warnings = read(prepare(page))
    assert (texts(lines), warnings) == ([AMOUNT, "Overdue 20.00"], [])


def test_ligatures_are_spelled_out(prepare):
    lines, _ = read(prepare(embedded(["Oﬃce ﬁle ﬂow"], {"ﬂ": "fl"})))
    assert texts(lines) == ["Office file flow"]
    assert not hasattr(lines[0], "score")


def test_right_to_left_text_is_in_reading_order(prepare):
    font = pymupdf.Font(script=pymupdf.mupdf.UCDN_SCRIPT_HEBREW)
    assert texts(read(prepare(embedded(["שלום עולם"[::-1]], font=font)))[0]) == ["שלום עולם"]


@pytest.mark.parametrize("has_appearance", [True, False])
def test_filled_form_fields_are_text(prepare, has_appearance):
    page = new_page(text="Amount")
    field = pymupdf.Widget()
    field.field_type, field.field_name, field.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, "amount", "88.20"
    field.rect, field.text_fontsize = pymupdf.Rect(150, 46, 250, 66), 12
    widget = page.add_widget(field)
    if not has_appearance:
        page.parent.xref_set_key(widget.xref, "AP", "null")
    prepared = prepare(page).page
    assert sorted(texts(prepared.lines)) == ["88.20", "Amount"]
    assert_at(max(prepared.lines, key=lambda line: line.polygon).polygon, Box(151, 51, 29, 9), 3)


def hide(page, how):
    if how == "invisible":
        write(page, AMOUNT, render_mode=3)
    elif how == "white":
        write(page, AMOUNT, color=(1, 1, 1))
    elif how == "transparent":
        write(page, AMOUNT, fill_opacity=0)
    elif how == "switched off":
        write(page, AMOUNT, oc=page.parent.add_ocg("draft", on=False))
    else:
        write(page, AMOUNT)
        if how == "image":
            page.insert_image((45, 45, 105, 65), stream=encoded(scan(new_page(60, 20)), "PNG"))
        else:
            page.draw_rect((45, 45, 105, 65), color=None, fill=(1, 1, 1) if how == "patch" else (0, 0, 0))


@pytest.mark.parametrize("how", ["invisible", "white", "transparent", "switched off", "patch", "bar", "image"])
def test_hidden_text_is_never_a_line(prepare, how):
    page = new_page()
    hide(page, how)
    write(page, "Balance", y=120)
    lines, warnings = read(prepare(page))
    assert texts(lines) == ["Balance"]
    if how not in ("switched off", "transparent"):  # the renderer never meets those
        [warning] = warnings
        assert warning.detail == f'Page 1 holds the hidden text "{AMOUNT}" where it shows nothing.'
        assert_at(warning.bounding_box, AMOUNT_BOX)


@pytest.mark.parametrize("how", ["invisible", "white", "patch", "image"])
@pytest.mark.parametrize(("shown", "x"), [("7,234.56", 50), ("8,888.88", 50), ("91,234.56", 43.33)])
def test_an_altered_amount_gives_a_warning_with_both_values(prepare, how, shown, x):
    page = new_page()
    hide(page, how)
    write(page, shown, x)
    [line], [warning] = read(prepare(page))
    assert line.text == shown
    assert warning.code == "covered_text"
    assert f'"{AMOUNT}" where it shows "{shown}"' in warning.detail
    assert_at(warning.bounding_box, AMOUNT_BOX)


@pytest.mark.parametrize("as_picture", [False, True])
def test_one_replaced_digit(prepare, as_picture):
    page = new_page(text=AMOUNT)
    patch = pymupdf.Rect(66.7, 48, 73.3, 64)
    if as_picture:
        digit = new_page(text="1,294.56").get_pixmap(dpi=300, clip=patch)
        page.insert_image(patch, pixmap=digit, keep_proportion=False)
    else:
        page.draw_rect(patch, color=None, fill=(1, 1, 1))
        write(page, "9", x=66.68)
    [line], warnings = read(prepare(page))
    assert line.text == "1,294.56"
    assert f'"{AMOUNT}" where it shows "1,294.56"' in warnings[-1].detail


def test_a_white_minus_sign_is_not_read(prepare):
    page = new_page()
    write(page, "-", x=46, color=(1, 1, 1))
    write(page, AMOUNT)
    [line], [warning] = read(prepare(page))
    assert line.text == AMOUNT
    assert f'"-{AMOUNT}" where it shows "{AMOUNT}"' in warning.detail


def test_a_half_covered_number_needs_review(prepare):
    page = new_page(text=AMOUNT)
    write(page, "Balance", y=120)
    page.draw_rect((45, 45, 105, 56), color=None, fill=(0.6, 0.6, 0.6))
    prepared = prepare(page).page
    assert texts(prepared.lines) == ["Balance"]
    [warning] = prepared.warnings
    assert (warning.code, warning.needs_review) == ("partly_covered_text", True)
    assert_at(warning.bounding_box, AMOUNT_BOX)


def test_a_watermark_neither_hides_nor_joins_the_text_under_it(prepare):
    page = new_page(text=AMOUNT)
    write(page, "COPY", 40, 100, 50, fill_opacity=0.2, morph=(pymupdf.Point(40, 100), pymupdf.Matrix(30)))
    lines, warnings = read(prepare(page))
    assert (texts(lines), warnings) == ([AMOUNT, "COPY"], [])


@pytest.mark.parametrize("slips", [0, 12])
def test_an_old_ocr_layer_is_read_again_with_at_most_one_warning(prepare, slips):
    source, page = new_page(200, 260), new_page(200, 260)
    rows = [f"Payment {number}5.20" for number in range(10, 22)]
    for row, text in enumerate(rows):
        write(source, text, y=20 + 20 * row)
    page.insert_image(page.rect, stream=encoded(scan(source), "JPEG"))
    for row, text in enumerate(rows):
        write(
            page, text.replace("5.", "6.") if row < slips else text.replace("m", "rn"), y=20 + 20 * row, render_mode=3
        )
    lines, warnings = read(prepare(page))
    assert sorted(texts(lines)) == rows
    assert len(warnings) == bool(slips)
    assert all('"Payment 106.20" where it shows "Payment 105.20"' in warning.detail for warning in warnings)

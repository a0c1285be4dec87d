import io
import math
import re
from base64 import b64encode

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

import verifield
from tests.export.results import concluded, failure, with_data
from tests.viewer import built_in_schemas
from tests.viewer.browsing import MARKUP, await_crop, cell, headline, statement, window
from verifield.export import as_html, export
from verifield.model.geometry import Box
from verifield.model.page import Page, Status, TextBlock, Word
from verifield.store import open_store


@pytest.fixture
def store(settings):
    return open_store(settings)


@pytest.fixture
def show(page, store, tmp_path):
    def show(result, place="", page=page):
        (path := tmp_path / "viewer.html").write_bytes(export(result, "html", store))
        page.goto(path.as_uri() + place)
        expect(page.locator(".workspace")).to_be_visible()

    return show


@pytest.fixture
def extract(tmp_path):
    def extract(pdf, name="a.pdf"):
        (tmp_path / name).write_bytes(pdf)
        return verifield.extract(tmp_path / name, processes=1)

    return extract


def block(id_, text, polygon, **more):
    box = Box.around(polygon)
    place = box.x, box.y, box.width, box.height
    return TextBlock(id_, text, *place, polygon, [Word(text, *place)], **more)


def inked(store, degrees, number=1):
    """A page turned by `degrees`, whose one block is exactly a bar of ink: black where it starts, red where it ends."""
    width, height = (300, 400) if round(degrees / 90) % 2 == 0 else (400, 300)
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def bar(left, right):
        corners = [(left, -130), (right, -130), (right, -116), (left, -116)]
        return [(width / 2 + x * cos - y * sin, height / 2 + x * sin + y * cos) for x, y in corners]

    picture = Image.new("RGB", (width * 8, height * 8), "white")
    for colour, part in (("black", bar(-100, -80)), ("#900", bar(-80, -60))):
        ImageDraw.Draw(picture).polygon([(x * 8 - 0.5, y * 8 - 0.5) for x, y in part], colour)
    picture.resize((width * 4, height * 4), Image.Resampling.BOX).save(content := io.BytesIO(), "PNG")
    store.put(key := f"v1/images/{degrees}.png", content.getvalue())
    blocks = [block(f"p{number}b1", "bar", bar(-100, -60))]
    return Page(page_number=number, width=width, height=height, text_angle=degrees, image_key=key, text_blocks=blocks)


def pixels_of(page, rectangle):
    return np.asarray(Image.open(io.BytesIO(page.screenshot(clip=rectangle))).convert("RGB"))


def box_and_ink(page, margin=12):
    """The chosen box's edges on screen, and those of the dark pixels in and around it, with boxes hidden."""
    edges = page.locator(".box.chosen").evaluate(
        """(box) => {
            const points = [...box.points].map((point) => point.matrixTransform(box.getScreenCTM()));
            const [xs, ys] = [points.map(({x}) => x), points.map(({y}) => y)];
            return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
        }"""
    )
    left, top, right, bottom = (round(edge + margin * side) for edge, side in zip(edges, (-1, -1, 1, 1), strict=True))
    pixels = pixels_of(page, {"x": left, "y": top, "width": right - left, "height": bottom - top})
    ys, xs = np.nonzero(pixels[..., 1] < 128)
    return np.array(edges), np.array([left + xs.min(), top + ys.min(), left + xs.max() + 1, top + ys.max() + 1])


@pytest.mark.parametrize("degrees", [0, 180, 94])
def test_boxes_sit_on_their_ink_at_every_zoom_and_turned_pages_stand_upright(page, show, store, degrees):
    show(concluded([inked(store, degrees)]), "#block=p1b1")
    await_crop(page)
    expect(page.locator(".sheet")).to_have_attribute("data-picture", "shown")
    sheet, box = (page.locator(part).bounding_box() for part in (".sheet", ".box.chosen"))
    assert sheet["width"] / sheet["height"] == pytest.approx(3 / 4, abs=0.01)
    assert box["x"] - sheet["x"] < sheet["width"] / 4
    assert box["y"] - sheet["y"] < sheet["height"] / 4

    crop = pixels_of(page, page.locator(".crop").bounding_box())
    is_dark = crop[..., 1] < 40
    black, red = (np.nonzero(is_dark & part) for part in (crop[..., 0] < 40, crop[..., 0] > 120))
    assert black[1].mean() < red[1].mean()
    assert black[0].mean() == pytest.approx(red[0].mean(), abs=1)

    for key in "h--":
        page.keyboard.press(key)
    for label in ("50%", "75%", "Fit", "125%", "150%", "200%", "300%", "400%", "600%"):
        expect(page.locator(".zoom")).to_have_text(label)
        edges, ink = box_and_ink(page)
        assert np.abs(edges - ink).max() <= 2, label
        page.keyboard.press("+")


def test_a_rotated_pdfs_box_holds_its_words(page, show, extract):
    show(extract(statement(rotation=270)), "#value=/transactions/2/description")
    expect(page.locator(".sheet")).to_have_attribute("data-picture", "shown")
    for key in "h+++":
        page.keyboard.press(key)
    edges, ink = box_and_ink(page, margin=4)
    assert ((edges - ink) * (1, 1, -1, -1)).max() <= 2
    assert np.abs(edges - ink)[::2].max() <= 2


def test_values_boxes_checks_search_and_links_lead_to_each_other(page, show, extract):
    requests = []
    page.on("request", lambda request: requests.append(request.url.split(":")[0]))
    result = extract(statement(closing="1,066.50"))
    show(result)

    cell(page, "-31.00").click()
    (amount,) = result.citations["/transactions/2/amount"].block_ids
    expect(page.locator(".box.chosen")).to_have_attribute("data-block", amount)
    expect(page.locator(".readings")).to_contain_text("Text layer")
    assert page.url.endswith("#value=/transactions/2/amount")
    page.reload()
    expect(headline(page)).to_have_text("-31.00")

    page.locator(f"[data-block={result.citations['/transactions/1/description'].block_ids[0]}]").click()
    expect(page.locator("td.chosen")).to_have_text("Salary")
    page.keyboard.press("ArrowRight")
    expect(headline(page)).to_have_text("100.00")
    page.keyboard.press("v")
    page.keyboard.press("ArrowUp")
    expect(headline(page)).to_have_text("-4.50")

    failed = next(check for check in result.checks if check.outcome == "failed")
    page.locator(f".failures [data-target='check={failed.name}']").click()
    expect(page.locator(".box.lit")).to_have_count(len(failed.block_ids))
    expect(cell(page, "1066.50")).to_have_class(re.compile("lit"))

    page.keyboard.press("/")
    page.keyboard.type("1,095")
    page.keyboard.press("Enter")
    expect(headline(page)).to_have_text("1095.50")
    expect(page.locator(".grids tbody tr")).to_have_count(1)
    expect(page.locator(".box.found")).to_have_count(1)
    assert set(requests) <= {"file", "blob", "data"}


def test_any_schemas_data_is_shown_and_filtered_by_status(page, show):
    values = {
        ("a/b", "constructor"): "first",
        ("orders", 0, "id"): "second",
        ("orders", 0, "parts", 0, "sku"): "third",
        ("tags", 0): "fourth",
        ("tags", 1): "fifth",
    }
    show(with_data(None, values, doubtful=[("orders", 0, "parts", 0, "sku")]))
    expect(page.locator(".grids td")).to_have_text(list(values.values()))
    expect(page.locator(".inspector h2")).to_have_text("Orders 1 · Parts 1 · Sku")
    expect(page.locator(".inspector")).to_contain_text("The print is too unclear")
    expect(page.locator(".crop")).to_have_attribute("data-picture", "missing")
    cell(page, "first").click()
    expect(headline(page)).to_have_text("first")
    page.get_by_label("Filter by status").select_option("needs_review")
    expect(page.locator(".grids td")).to_have_text(["third"])
    expect(page.locator(".grids td").get_by_role("img")).to_have_accessible_name("Needs review")


def test_markup_stays_text(page, show, extract):
    result = extract(statement(description=MARKUP))
    result.source.name = f"</title>{MARKUP}.pdf"
    show(result, "#value=/transactions/0/description")
    expect(page.locator("h1")).to_have_text(result.source.name)
    expect(page).to_have_title(f"{result.source.name} · Verifield")
    expect(headline(page)).to_have_text(MARKUP)
    for key in "134":
        page.keyboard.press(key)
        expect(cell(page, MARKUP)).to_have_count(1)
        expect(page.locator("img, b")).to_have_count(0)


def test_500_pages_cost_the_elements_of_a_few(page, show, store):
    first = inked(store, 0)
    pages = [first.model_copy(update={"page_number": number}) for number in range(1, 501)]
    for each in pages:
        names = [f"p{each.page_number}b{line}" for line in range(1, 21)]
        each.text_blocks = [block(id_, id_, Box(20, 18 * n + 9, 60, 10).corners()) for n, id_ in enumerate(names)]
    result = concluded(pages[:1]).model_copy(update={"pages": pages, "tables": [], "fields": []})
    show(result, "#block=p500b20")
    expect(page.locator(".box.chosen")).to_be_in_viewport()
    expect(page.locator("td.chosen")).to_be_in_viewport()
    expect(page.get_by_label("Page", exact=True)).to_have_value(re.compile("499|500"))
    assert page.locator("body *").count() < 2500


def test_a_long_documents_later_pictures_are_compressed_unless_something_on_them_is_doubtful(
    page, show, store, monkeypatch
):
    pages = [inked(store, degrees, number) for number, degrees in enumerate((0, 1, 2), 1)]
    for each in pages:
        Image.open(io.BytesIO(store.require(each.image_key))).save(content := io.BytesIO(), "JPEG", quality=95)
        store.put(each.image_key, content.getvalue())
    pages[2].text_blocks[0].status = Status.NEEDS_REVIEW
    monkeypatch.setattr(as_html, "EXACT_PAGES", 1)
    exported = export(result := concluded(pages), "html", store)
    assert [b64encode(store.require(each.image_key)) in exported for each in pages] == [True, False, True]
    show(result, "#block=p2b1")
    await_crop(page)


def test_a_failed_document_says_why(page, show):
    show(failure())
    expect(page.locator(".inspector")).to_contain_text("The file is empty.")


def test_a_narrow_window_reaches_both_panes_and_the_keys_are_listed(browser, show, extract):
    with window(browser, 390, 800) as page:
        show(extract(statement()), page=page)
        page.get_by_role("button", name="Values").click()
        cell(page, "Salary").click()
        expect(page.locator(".crop")).to_be_in_viewport(ratio=1)
        page.get_by_role("button", name="Pages").click()
        expect(page.locator(".box.chosen")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.keyboard.press("?")
        expect(page.get_by_role("dialog")).to_contain_text("Next to review")
        page.get_by_role("dialog").get_by_role("button", name="Close").click()
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_no_module_parses_markup():
    parsing = re.compile(r"(inner|outer|Adjacent)HTML|document\.write|DOMParser|srcdoc|createContextualFragment")
    assert [path.name for path in as_html.VIEWER.rglob("*.js") if parsing.search(path.read_text("utf-8"))] == []


def test_the_copy_of_the_built_in_schemas_is_current():
    current = built_in_schemas.MODULE.read_text(encoding="utf-8")
    assert current == built_in_schemas.module(), "run python -m tests.viewer.built_in_schemas"

import csv
import hashlib
import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.rig import reader
from benchmarks.rig.fleet import configured, pages_read
from benchmarks.rig.processes import until
from tests.http.serving import TOKENS, bearer, serve_command, upload
from tests.pipeline.running import SAMPLES
from tests.viewer.browsing import MARKUP, await_crop, cell, headline, printed, statement, window


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    environment = {"VERIFIELD_STORE": str(folder / "store"), "VERIFIELD_API_TOKENS": json.dumps(TOKENS)}
    with serve_command(folder / "log", VERIFIELD_PROCESSES="1", **environment) as client:
        client.headers.update(bearer(TOKENS["ada"]))
        yield client


@pytest.fixture(autouse=True)
def emptied(server):
    yield
    for entry in server.get("/v1/documents").json()["documents"]:
        server.delete(f"/v1/documents/{entry['id']}").raise_for_status()


def await_quiet(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)


def visit(page, server, place="", name="ada"):
    page.goto(f"{server.base_url}#token={TOKENS[name]}&{place}")
    expect(page.get_by_label(f"Signed in as {name}")).to_be_visible()
    await_quiet(page)


def filed(server, pdf, name="a.pdf", **form):
    return upload(server, pdf, name, **form).json()["document"]


def latest(server, document):
    return server.get(f"/v1/documents/{document}/result").json()


def type_and_enter(page, *texts):
    """Fills the fields that follow the focus, and waits until the server has answered and the screen has followed."""
    for index, text in enumerate(texts):
        if index:
            page.keyboard.press("Tab")
        page.keyboard.type(text)
    with page.expect_response("**/decisions"):
        page.keyboard.press("Enter")
    await_quiet(page)


def expect_status(page, status):
    expect(page.locator(".title .badge")).to_have_text(status)


def downloaded(page, label):
    page.get_by_label("Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    return download.value


def amounts_in_csv(page):
    download = downloaded(page, "CSV")
    assert download.suggested_filename == "statement-scan.csv"
    return [row["amount"] for row in csv.DictReader(download.path().read_text("utf-8-sig").splitlines())]


def drag(page, step, paths):
    """As the desktop does it, since a script can't make up a folder."""
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    page.context.new_cdp_session(page).send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 400, "data": data})


def true_text(truth, box):
    """What the sample prints at a box of its one page."""
    x, y = (box["x"] + box["width"] / 2) / 612, (box["y"] + box["height"] / 2) / 792
    (text,) = (t["text"] for t in truth["lines"] if t["box"][0] < x < t["box"][2] and t["box"][1] < y < t["box"][3])
    return text


def test_the_scans_smudged_amount_is_found_in_the_queue_and_corrected_by_keyboard(page, server):
    truth = json.loads((SAMPLES / "statement-scan.truth.json").read_bytes())
    right = [row["amount"] for row in truth["data"]["transactions"]]
    page.on("filechooser", lambda chooser: chooser.set_files(SAMPLES / "statement-scan.pdf"))
    visit(page, server)
    expect(page.get_by_text("No documents yet")).to_be_visible()
    page.keyboard.press("u")
    expect(page.locator(".jobs")).to_contain_text("statement-scan.pdf")
    expect(page.locator(".listing tbody")).to_contain_text("Needs review")
    expect(page.locator(".jobs")).to_be_hidden()

    page.keyboard.press("q")
    expect(page.locator(".listing tbody tr").first).to_contain_text("Amount")
    page.keyboard.press("Enter")
    expect(page.locator(".failures .entry").first).to_be_visible()
    assert amounts_in_csv(page) != right
    page.reload()

    while items := server.get("/v1/queue").json()["items"]:
        expect(page.get_by_label("What is printed")).to_be_focused()
        expect(page.get_by_label("What is printed")).to_have_value(items[0]["text"])
        await_crop(page)
        text = true_text(truth, items[0]["boundingBox"])
        type_and_enter(page, "" if text == items[0]["text"] else text)

    expect_status(page, "Accepted")
    expect(page.get_by_text("The queue is clear")).to_be_visible()
    page.keyboard.press("5")
    expect(page.get_by_role("tabpanel").get_by_role("img", name="Passed").first).to_be_visible()
    expect(page.get_by_role("img", name="Failed")).to_have_count(0)
    assert amounts_in_csv(page) == right


def test_the_queue_runs_across_documents_with_skipping_and_undo(page, server):
    documents = [filed(server, statement(closing), f"{closing}.pdf") for closing in ("1,066.50", "1,067.50")]
    visit(page, server, "view=queue")
    page.get_by_role("button", name="Start reviewing").click()
    expect(page.locator("[data-first]")).to_be_focused()
    start = page.url
    page.keyboard.press("ArrowDown")
    expect(page).not_to_have_url(start)
    await_quiet(page)
    page.keyboard.press("ArrowUp")
    expect(page).to_have_url(start)
    await_quiet(page)

    visited = []
    while server.get("/v1/queue").json()["total"]:
        visited.append(page.url)
        expect(page.get_by_placeholder("Why, for the audit trail")).to_be_focused()
        type_and_enter(page, "The bank's own error")
    results = [latest(server, document) for document in documents]
    assert [result["status"] for result in results] == ["accepted", "accepted"]
    assert {(each["by"], each["action"]["why"]) for each in results[0]["decisions"]} == {
        ("ada", "The bank's own error")
    }

    for url in reversed(visited):
        with page.expect_response("**/decisions"):
            page.keyboard.press("Control+z")
        await_quiet(page)
        expect(page).to_have_url(url)
    assert [latest(server, document)["status"] for document in documents] == ["needs_review", "needs_review"]


def test_the_second_of_two_reviewers_is_told_what_the_first_did(browser, page, server):
    document = filed(server, statement())
    place = f"document={document}&value=/transactions/0/description"
    with window(browser) as other:
        for each, name in ((page, "ada"), (other, "ben")):
            visit(each, server, place, name)
            await_crop(each)
            each.keyboard.press("Enter")
        type_and_enter(other, "Tea")
    type_and_enter(page, "Cocoa")
    alert = page.locator(".inspector").get_by_role("alert")
    expect(alert).to_contain_text(re.compile("ben changed this document first.*Coffee.*Tea.*You had typed Cocoa"))
    expect(headline(page)).to_have_text("Tea")
    assert [each["by"] for each in latest(server, document)["decisions"]] == ["ben"]

    await_crop(page)
    for _ in range(3):  # held down, it enters the field and confirms nothing
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.keyboard.press("Alt+s")
    expect(page.get_by_label("What is printed")).to_have_value("Coffee")
    page.keyboard.press("Control+a")
    type_and_enter(page, "Cocoa")
    expect(cell(page, "Cocoa")).to_be_visible()
    page.get_by_role("tab", name="History").click()
    page.get_by_role("tabpanel").get_by_role("button", name="ada corrected").click()
    page.locator(".inspector").get_by_role("button", name="Undo").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("ada undid decision 2")
    assert latest(server, document)["data"]["transactions"][0]["description"] == "Tea"
    page.get_by_role("link", name="See revision 2").click()
    expect(page.get_by_role("link", name="Go to the latest revision")).to_be_visible()


def test_rows_and_values_are_fixed_with_reasons(page, server):
    document = filed(server, statement())
    before = latest(server, document)
    sources = {name: before["citations"][f"/transactions/1/{name}"]["blockIds"][0] for name in ("date", "amount")}
    visit(page, server, f"document={document}&value=/transactions/1/amount")
    page.get_by_role("button", name="Remove the row").click()
    type_and_enter(page, "Not ours")
    expect_status(page, "Needs review")
    expect(cell(page, "Salary")).to_have_count(0)

    cell(page, "Books").click()
    page.get_by_role("button", name="Add a row above").click()
    page.locator(f"[data-block={sources['date']}]").click()
    page.get_by_label("Source of Amount").select_option(sources["amount"])
    page.get_by_label("Amount", exact=True).fill("100.00")
    page.get_by_label("Reason").focus()
    type_and_enter(page, "Ours after all")
    after = latest(server, document)
    assert [row["amount"] for row in after["data"]["transactions"]] == ["-4.50", "100.00", "-31.00"]
    assert after["citations"]["/transactions/1/date"]["blockIds"] == [sources["date"]]

    cell(page, "-31.00").click()
    page.get_by_role("button", name="Change value or source").click()
    page.keyboard.type("30")
    page.get_by_label("Reason").focus()
    type_and_enter(page, "A slip")
    expect(page.locator(".inspector").get_by_role("alert")).to_contain_text("doesn't fit its schema")
    page.get_by_label("Value", exact=True).fill("-30.00")
    type_and_enter(page)
    expect(cell(page, "-30.00")).to_have_attribute("data-status", "reviewed")

    page.get_by_label("Show empty values").check()
    page.get_by_role("row", name="Holder").get_by_role("cell").click()
    page.get_by_role("button", name="Set the value").click()
    page.keyboard.type("J. Sample")
    page.get_by_label("Reason").focus()
    type_and_enter(page, "From the envelope")
    assert latest(server, document)["data"]["accounts"][0]["holder"] == "J. Sample"


def test_a_doubtful_value_is_confirmed_by_one_key_or_changed_by_typing(page, server):
    document = filed(server, printed("Invoice", "Invoice no: A-17", "Date: 03/04/2026", "Total: 10.00"), type="invoice")
    visit(page, server, f"document={document}&value=/date")
    await_crop(page)
    page.keyboard.press("Enter")
    type_and_enter(page)
    expect_status(page, "Accepted")
    page.keyboard.press("Control+z")
    expect_status(page, "Needs review")
    await_quiet(page)
    page.get_by_role("button", name="Confirm the value").focus()
    page.keyboard.type("2026-03-04")
    page.get_by_label("Reason").focus()
    type_and_enter(page, "Month first")
    result = latest(server, document)
    assert [each["action"]["kind"] for each in result["decisions"]] == ["confirm_value", "undo", "set_value"]
    assert (result["citations"]["/date"]["status"], result["data"]["date"]) == ("reviewed", "2026-03-04")


def test_missed_text_is_boxed_by_mouse_and_by_keyboard_on_a_turned_page(page, server):
    document = filed(server, printed("A note", "in two lines", rotation=90), type="none")
    visit(page, server, f"document={document}")
    expect(page.locator(".sheet")).to_have_attribute("data-picture", "shown")
    sheet = page.locator(".sheet").bounding_box()
    scale = sheet["width"] / 612
    page.keyboard.press("b")
    page.mouse.move(sheet["x"] + 300 * scale, sheet["y"] + 100 * scale)
    page.mouse.down()
    page.mouse.move(sheet["x"] + 360 * scale, sheet["y"] + 115 * scale)
    page.mouse.up()
    type_and_enter(page, "Paid", "A faint stamp")
    expect(headline(page)).to_have_text("Paid")
    box = latest(server, document)["decisions"][0]["action"]["box"]
    assert [box[name] for name in ("x", "y", "width", "height")] == pytest.approx([400 - 115, 300, 15, 60], abs=1.5)

    for key in ("Escape", "b", "ArrowDown", "Shift+ArrowRight", "Enter"):
        page.keyboard.press(key)
    type_and_enter(page, "Twice", "Another stamp")
    expect(headline(page)).to_have_text("Twice")
    page.get_by_role("button", name="Not text").click()
    expect(headline(page)).to_have_text("No value")


def test_rejecting_and_deleting_and_markup_stays_text(page, server):
    name = f"{MARKUP.replace('/', '')}.pdf"
    document = filed(server, statement("1,066.50", MARKUP), name)
    for place, title in (("view=queue", "Review"), ("", "Documents")):
        visit(page, server, place)
        expect(page.locator("h1")).to_have_text(title)
        expect(page.locator(".listing tbody")).to_contain_text(name)
        expect(page.locator("img, b")).to_have_count(0)
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(name)
    page.keyboard.press("x")
    type_and_enter(page, MARKUP)
    expect_status(page, "Rejected")
    expect(page.locator(".inspector")).to_contain_text(f"ada: {MARKUP}")
    expect(page.locator("img, b")).to_have_count(0)

    page.get_by_label("More").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No documents yet")).to_be_visible()
    visit(page, server, f"document={document}")
    expect(page.get_by_text("This can't be shown")).to_be_visible()


def test_dropped_files_and_folders_are_uploaded_as_the_chosen_type(page, server, tmp_path):
    names = ["loose.pdf", "March/a.pdf", "March/deep/ü.pdf"]
    (tmp_path / "March/deep").mkdir(parents=True)
    for name in [*names, "March/.DS_Store", "March/Thumbs.db"]:
        (tmp_path / name).write_bytes(printed(name))
    visit(page, server)
    page.get_by_label("Type of the documents to upload").select_option("receipt")
    paths = [tmp_path / "loose.pdf", tmp_path / "March"]

    drag(page, "dragEnter", paths)
    drag(page, "dragOver", paths)
    expect(page.locator(".dropping")).to_be_visible()
    drag(page, "dragEnter", paths)
    drag(page, "drop", paths)

    expect(page.locator(".listing tbody tr")).to_have_count(3)
    expect(page.locator(".jobs")).to_be_hidden()
    expect(page.locator(".dropping")).to_have_count(0)
    listed = {entry["name"]: entry["documentType"] for entry in server.get("/v1/documents").json()["documents"]}
    assert listed == dict.fromkeys(["loose.pdf", "a.pdf", "ü.pdf"], "receipt")


def test_a_job_is_cancelled_while_it_is_read(page, tmp_path):
    with (
        configured(tmp_path, ocr_engine="stand-in", processes=1),
        serve_command(tmp_path / "log", VERIFIELD_API_TOKENS=json.dumps(TOKENS)) as server,
    ):
        server.headers.update(bearer(TOKENS["ada"]))
        job = upload(server, reader.scan(1, odd={1: reader.HANG}), wait=0).json()["jobId"]
        visit(page, server)
        until(lambda: pages_read(tmp_path))
        expect(page.locator(".jobs")).to_contain_text("0 of 1 page read")

        page.get_by_role("button", name="Cancel").click()

        expect(page.locator(".jobs")).to_be_hidden()
        assert server.get(f"/v1/jobs/{job}").json()["status"] == "cancelled"


def test_each_download_is_the_servers_file_under_the_documents_name(page, server):
    document = filed(server, statement(), "März 1.pdf")
    confirmation = {"revision": 1, "actions": [{"kind": "confirm", "blockId": "p1b1"}]}
    server.post(f"/v1/documents/{document}/decisions", json=confirmation).raise_for_status()
    visit(page, server, f"document={document}")

    for label, path, ending in (
        ("JSON", "exports/json", "json"),
        ("Excel", "exports/xlsx", "xlsx"),
        ("Markdown", "exports/md", "md"),
        ("Searchable PDF", "exports/pdf", "pdf"),
        ("Offline viewer", "exports/html", "html"),
        ("Original file", "source", "pdf"),
        ("Truth file", "truth", "truth.json"),
    ):
        download, served = downloaded(page, label), server.get(f"/v1/documents/{document}/{path}").raise_for_status()
        assert (download.suggested_filename, download.path().read_bytes()) == (f"März 1.{ending}", served.content)

    with zipfile.ZipFile(downloaded(page, "Audit bundle").path()) as bundle:
        expect(page.locator(".hash")).to_have_text(hashlib.sha256(bundle.read("manifest.json")).hexdigest())


def test_the_token_is_asked_for_and_stays_out_of_every_url(page, server):
    urls = []
    page.on("request", lambda request: urls.append(request.url.partition("#")[0]))
    document = filed(server, statement())
    page.goto(f"{server.base_url}#document={document}")
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("doesn't know that token")
    page.get_by_label("Token").fill(TOKENS["ben"])
    page.keyboard.press("Enter")
    expect(page.locator(".sheet")).to_have_attribute("data-picture", "shown")
    visit(page, server)
    assert [url for url in [*urls, page.url] if "token" in url] == []
    assert page.context.cookies() == []

    page.get_by_label("Signed in as ada").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert "token" not in str(page.context.storage_state())


def test_a_decision_that_didnt_reach_the_server_is_said_to_and_can_be_sent_again(page, server):
    document = filed(server, statement())
    visit(page, server, f"document={document}&value=/transactions/0/description")
    await_crop(page)
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    page.keyboard.type("Tea")
    page.keyboard.press("Enter")
    expect(page.locator(".inspector").get_by_role("alert")).to_contain_text("can't be reached")
    page.context.set_offline(False)
    type_and_enter(page)
    expect(cell(page, "Tea")).to_be_visible()


def test_a_long_line_is_shown_whole_before_it_is_confirmed(page, server):
    line = "Direct debit Example Energy, reference 0123456789 of March"
    document = filed(server, printed(line), type="none")
    visit(page, server, f"document={document}&block=p1b1")
    await_crop(page)
    assert page.locator(".crop svg").count() > 1
    assert page.get_by_label("What is printed").evaluate("(field) => field.scrollHeight <= field.clientHeight")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    type_and_enter(page, " 2026")
    expect(headline(page)).to_have_text(f"{line} 2026")

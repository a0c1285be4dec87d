"""Chromium, and what the tests do in it."""

import shutil
from contextlib import contextmanager

import pymupdf
from playwright.sync_api import expect, sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 60_000
MARKUP = "</script><!--<img src=x onerror=alert(1)><b>bold</b>&amp;"

expect.set_options(timeout=PATIENCE)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


@contextmanager
def window(browser, width=1440, height=900, **options):
    """A page that must see no script error, no breach of its Content-Security-Policy and no alert."""
    with browser.new_context(viewport={"width": width, "height": height}, **options) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield page
        assert faults == []


def cell(page, text):
    return page.locator(".grids td").filter(has=page.get_by_text(text, exact=True))


def headline(page):
    return page.locator(".inspector .value")


def await_crop(page):
    expect(page.locator(".crop")).to_have_attribute("data-picture", "shown")


def printed(*lines, rotation=0):
    """A PDF of one page. A line's columns are parted by `|`."""
    with pymupdf.open() as document:
        page = document.new_page(width=612, height=400)
        for row, line in enumerate(lines):
            for x, text in zip((40, 130, 380, 480), line.split("|"), strict=False):
                page.insert_text((x, 50 + 20 * row), text, fontsize=10)
        page.set_rotation(rotation)
        return document.tobytes()


def statement(closing="1,064.50", description="Coffee", rotation=0):
    """Its sums hold with the closing balance given here."""
    return printed(
        "Example Bank",
        "Account Statement",
        "Account number: 12345678",
        "Statement period: 2026-03-01 to 2026-03-31",
        "Opening balance: 1,000.00",
        f"Closing balance: {closing}",
        "",
        "Date|Description|Amount|Balance",
        f"2026-03-02|{description}|-4.50|995.50",
        "2026-03-09|Salary|100.00|1,095.50",
        "2026-03-16|Books|-31.00|1,064.50",
        rotation=rotation,
    )

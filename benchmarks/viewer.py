"""How long the viewer's main thread works on a long statement: `python -m benchmarks.viewer FILE.html`."""

import sys
from pathlib import Path

from tests.viewer.browsing import chromium, window

DRAWN = "new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))"


def main(path):
    with chromium() as browser, window(browser) as page:
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        spent = 0.0

        def report(step):
            nonlocal spent
            page.evaluate(DRAWN)
            metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
            print(f"{step:32}{metrics['TaskDuration'] - spent:6.2f} s")
            spent = metrics["TaskDuration"]

        print(f"{path.stat().st_size / 1e6:.0f} MB")
        page.goto(path.as_uri(), wait_until="commit")
        page.wait_for_selector(".sheet[data-picture=shown]")
        report("first page")
        page.wait_for_load_state()
        report("the rest of the file")
        page.evaluate("location.hash = 'block=p480b50'")
        page.wait_for_selector("[data-page='480'][data-picture=shown]")
        report("a link to page 480")
        for step, keys in {
            "next value": ["v", "ArrowDown"],
            "zoom": "+",
            "tables": "3",
            "text": "4",
            "data": "1",
        }.items():
            for key in keys:
                page.keyboard.press(key)
            report(step)
        page.get_by_role("searchbox").fill("pharmacy")
        page.keyboard.press("Enter")
        report("search")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

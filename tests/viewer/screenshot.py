"""Retakes the README's picture of the scanned sample under review: `python -m tests.viewer.screenshot`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.http.serving import serve_command, upload
from tests.pipeline.running import SAMPLES
from tests.viewer.browsing import await_crop, chromium, window

PICTURE = SAMPLES.parent / "docs" / "images" / "viewer.png"
SCALE = 1.25


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        serve_command(Path(folder, "log"), VERIFIELD_STORE=f"{folder}/store") as server,
        chromium() as browser,
        window(browser, 1400, 820, device_scale_factor=SCALE, color_scheme="light") as page,
    ):
        upload(server, (SAMPLES / "statement-scan.pdf").read_bytes(), "statement-scan.pdf")
        page.goto(f"{server.base_url}#view=queue&token={server.headers['authorization'].split()[1]}")
        page.get_by_role("button", name="Start reviewing").click()
        await_crop(page)
        page.wait_for_selector(".sheet[data-picture=shown]")
        shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    shot.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()

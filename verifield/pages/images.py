"""Image files as pages: turned as a viewer turns them, on white, in 8 bits, with square pixels."""

import itertools
import math
import struct
import warnings
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, TiffImagePlugin

from verifield.model.errors import BadInput
from verifield.model.page import Notice
from verifield.model.prepared import OcrNeed, PreparedPage
from verifield.ocr import pixels
from verifield.pages.picture import RenderedPage, capped_size, check_pixels, encode

# Our own limit is checked before each page is decoded.
Image.MAX_IMAGE_PIXELS = None

_FORMATS = {"image/png": "PNG", "image/jpeg": "JPEG", "image/tiff": "TIFF", "image/webp": "WEBP", "image/heic": "HEIF"}
_ANIMATED = ("PNG", "WEBP")
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_STRIP_PIXELS = 4_000_000
LARGEST_KEPT_JPEG = 32_000_000
"""Bytes. A larger one holds more than its picture, such as a phone's video."""
LARGEST_LOADED_WHOLE = 100_000_000
"""Bytes of a WebP or HEIC file, whose decoders hold all of it."""
MOST_ANIMATED_FRAMES = 50
"""Each frame of a PNG or WebP is drawn on all those before it."""


class ImageFile:
    def __init__(self, path: Path, media_type: str, max_pages: int, max_pixels: int) -> None:
        self._path = path
        self._format = _FORMATS[media_type]
        self._max_pixels = max_pixels
        if self._format in ("WEBP", "HEIF") and path.stat().st_size > LARGEST_LOADED_WHOLE:
            message = f"A WebP or HEIC file can have at most {LARGEST_LOADED_WHOLE:,} bytes. Save it as JPEG or TIFF."
            raise BadInput("file_too_large", message)
        if self._format == "HEIF":
            import pillow_heif

            pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
        self._tiff: Image.Image | None = None
        with self._opened() as image:
            self._frames = list(itertools.islice(self._pages(image), max_pages + 1))
        self.page_count = len(self._frames)

    def warnings(self) -> list[Notice]:
        return []

    def prepare(self, page_number: int) -> RenderedPage:
        with self._opened(keep=self._format == "TIFF" and page_number > 1) as image:
            if self._format not in _ANIMATED:  # seeking in those decodes
                image.seek(self._frames[page_number - 1])
            check_pixels(*image.size, int(self._max_pixels * share_of_limit(image)), page_number)
            image.seek(self._frames[page_number - 1])
            width, height = _size_in_points(image)
            size = capped_size(width, height, max(image.width / width, image.height / height))
            page = PreparedPage(page_number=page_number, width=round(width, 2), height=round(height, 2), need=OcrNeed())
            if size == image.size and self._path.stat().st_size <= LARGEST_KEPT_JPEG and is_plain_jpeg(image):
                return RenderedPage(page, self._path.read_bytes(), "jpg")
            image.draft(None, size)
            shown = _flattened(image, size)
            # Pillow has turned a TIFF by now, and taken its tag away.
            turn = _TURNS.get(_orientation(image))
        if turn is not None:
            shown = np.asarray(Image.fromarray(shown).transpose(turn))
            if shown.shape[:2] != size[::-1]:
                page.width, page.height = page.height, page.width
        return RenderedPage(page, *encode(shown))

    @contextmanager
    def _opened(self, keep: bool = False) -> Iterator[Image.Image]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if self._format == "TIFF":
                # Pillow only warns of a directory that is cut short, and takes it for the last page.
                warnings.filterwarnings("error", "(?i).*(corrupt exif|truncated)")
            try:
                if keep:
                    yield self._kept_tiff()
                else:
                    with self._path.open("rb") as file, Image.open(file, formats=[self._format]) as image:
                        yield image
            except (
                OSError,
                SyntaxError,
                ValueError,
                EOFError,
                TypeError,
                KeyError,
                RuntimeError,
                Warning,
                struct.error,
            ):
                raise BadInput(
                    "damaged_file", "The image is cut short or damaged. Download, scan or export it again."
                ) from None

    def _kept_tiff(self) -> Image.Image:
        """At its first frame. A TIFF that is opened afresh finds a page only by way of all those before it."""
        if self._tiff is None:
            file = self._path.open("rb")
            weakref.finalize(self, file.close)
            self._tiff = Image.open(file, formats=["TIFF"])
        elif self._tiff.tell():
            self._tiff.info.clear()  # a frame that states no resolution would keep the last one's
            self._tiff.seek(0)
        return self._tiff

    def _pages(self, image: Image.Image) -> Iterator[int]:
        """The frames that are pages. A JPEG's further frames are previews and depth maps, and a TIFF may hold some."""
        if self._format in ("JPEG", *_ANIMATED):
            count = 1 if self._format == "JPEG" else getattr(image, "n_frames", 1)
            if count > MOST_ANIMATED_FRAMES:
                message = f"The animation has more than {MOST_ANIMATED_FRAMES} frames. Save its pages as a PDF or TIFF."
                raise BadInput("too_many_pages", message)
            yield from range(count)
            return
        yield 0
        for frame in itertools.count(1):
            try:
                image.seek(frame)
            except EOFError:
                return
            is_preview = isinstance(image, TiffImagePlugin.TiffImageFile) and image.tag_v2.get(254, 0) & 0b101
            if not is_preview:
                yield frame


def share_of_limit(image: Image.Image) -> float:
    """The limit on pixels is meant for four bytes each. Some decoders hold more, or several copies of the image."""
    if image.info.get("progressive"):
        return 0.5 if image.mode != "L" else 1
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        tags = image.tag_v2
        rows = min(
            tags.get(TiffImagePlugin.TILELENGTH) or tags.get(TiffImagePlugin.ROWSPERSTRIP) or math.inf, image.height
        )
        strip = sum(tags.get(TiffImagePlugin.BITSPERSAMPLE, (1,))) / 8 * rows / image.height
        return 1 if strip <= 1 else 0.5 if strip <= 4 else 0.3
    return {"WEBP": 0.3, "HEIF": 0.5}.get(image.format or "", 1)


def is_plain_jpeg(image: Image.Image) -> bool:
    """Whether every viewer shows these bytes alike, so they can be kept. Raises OSError if they are cut short."""
    if image.format != "JPEG" or image.mode not in ("L", "RGB") or _orientation(image) in _TURNS:
        return False
    image.draft("L", (1, 1))
    image.load()
    return True


def _orientation(image: Image.Image) -> int:
    return int(image.getexif().get(ExifTags.Base.Orientation, 1))


def _size_in_points(image: Image.Image) -> tuple[float, float]:
    across, down = (float(dpi) for dpi in image.info.get("dpi") or image.info.get("resolution") or (0, 0))
    if not (across > 0 and down > 0 and 0.2 < across / down < 5):
        return image.size
    if isinstance(image, TiffImagePlugin.TiffImageFile) and _orientation(image) >= 5:
        across, down = down, across
    if "dpi" not in image.info or min(across, down) < 10:
        # Such numbers give only the pixels' shape.
        across, down = 72 * across / max(across, down), 72 * down / max(across, down)
    # PNG counts pixels per metre, which makes 199.9996 of 200.
    return image.width * 72 / round(across, 1), image.height * 72 / round(down, 1)


def _flattened(image: Image.Image, size: tuple[int, int]) -> pixels.Image:
    """Grey or RGB pixels of this size. Converting strip by strip keeps a huge image in memory only once."""
    image.load()
    step = max(1, min(image.width // size[0], image.height // size[1]))
    rows = step * math.ceil(_STRIP_PIXELS / image.width / step)
    white = _white_level(image)
    strips = [
        np.asarray(_on_white(image.crop((0, top, image.width, min(top + rows, image.height))), white).reduce(step))
        for top in range(0, image.height, rows)
    ]
    image.im = Image.new(image.mode, (1, 1)).im
    whole: pixels.Image = np.concatenate(strips)
    del strips
    if whole.shape[1::-1] == size:
        return whole
    method = cv2.INTER_AREA if size[0] * size[1] < whole.shape[0] * whole.shape[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(whole, size, interpolation=method), np.uint8)


def _white_level(image: Image.Image) -> float | None:
    """For deep greys, the brightest value: scanners fill 10, 12 or all 16 of the bits."""
    if not image.mode.startswith(("I", "F")):
        return None
    rows = (image.crop((0, top, image.width, min(top + 256, image.height))) for top in range(0, image.height, 256))
    return max(float(np.asarray(strip).max()) for strip in rows) or 1.0


def _on_white(strip: Image.Image, white: float | None) -> Image.Image:
    if white is not None:
        return Image.fromarray(np.clip(np.asarray(strip, np.float32) * (255 / white) + 0.5, 0, 255).astype(np.uint8))
    if strip.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA")).convert("RGB")
    return strip.convert("L" if strip.mode in ("1", "L") else "RGB")

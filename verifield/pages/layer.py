"""Every glyph that a page places, as arrays in the order of drawing."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from verifield.ocr.glyphs import UNMAPPED
from verifield.pages.display import ITEM, Run
from verifield.pages.fonts import Face, Fonts

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Flags = NDArray[np.bool_]

WORD_GAP = 0.15
"""In ems."""


@dataclass
class Layer:
    """One row for each glyph that isn't a space. Lengths are in points, and positions on the page as it is shown."""

    faces: list[Face]
    face: Indexes
    paint: Indexes
    drawn: Flags
    """False for a blank glyph, and for text that is set to be invisible."""
    clipped: Flags
    after_space: Flags
    origin: Floats
    direction: Floats
    """The unit vector along the baseline."""
    size: Floats
    advance: Floats
    corners: Floats
    """Of the ink, as (glyphs, 4, 2)."""
    area: Floats
    """Of the ink itself."""

    @property
    def boxes(self) -> Floats:
        """Left, top, right and bottom of the ink."""
        return np.hstack([least(self.corners), most(self.corners)])

    @cached_property
    def word(self) -> Indexes:
        step = np.diff(self.origin, axis=0) - self.direction[:-1] * self.advance[:-1, None]
        apart = self.after_space[1:] | (np.hypot(*step.T) > WORD_GAP * self.size[1:])
        return np.concatenate([[0], np.cumsum(apart)])

    def where(self, test: Callable[[Face], bool]) -> Flags:
        return np.array([test(face) for face in self.faces], bool)[self.face]

    def share_of_word(self, chosen: Flags) -> Floats:
        """For each glyph, the share of chosen ones among those that were drawn with it as one word."""
        return np.asarray((np.bincount(self.word, chosen) / np.bincount(self.word))[self.word])

    def whole_words(self, chosen: Flags) -> Flags:
        """These glyphs, and those that were drawn with them as one word."""
        return self.share_of_word(chosen) > 0


def least(corners: Floats) -> Floats:
    # Several times as fast as a reduction along so short an axis.
    first, second = np.minimum(corners[:, 0], corners[:, 1]), np.minimum(corners[:, 2], corners[:, 3])
    return np.asarray(np.minimum(first, second))


def most(corners: Floats) -> Floats:
    return -least(-corners)


def read_layer(runs: list[Run], fonts: Fonts, width: float, height: float) -> Layer:
    items = np.frombuffer(b"".join(run.items for run in runs), ITEM)
    run_of = np.repeat(np.arange(len(runs)), [len(run.items) // ITEM.itemsize for run in runs])
    to_page = np.array([run.user_to_page for run in runs]).reshape(-1, 3, 2)
    axes = np.array([run.em_to_user for run in runs]).reshape(-1, 2, 2) @ to_page[:, :2]
    flipped = axes[:, 0, 0] * axes[:, 1, 1] > axes[:, 0, 1] * axes[:, 1, 0]
    axes[flipped, 1] *= -1

    run_fonts = [fonts.get(run.font) for run in runs]
    styles = {style: index for index, style in enumerate(dict.fromkeys(zip(run_fonts, flipped.tolist(), strict=True)))}
    style_of = np.array([styles[style] for style in zip(run_fonts, flipped.tolist(), strict=True)], np.int64)[run_of]
    codes, claims = _claims(items)
    drawn = np.flatnonzero(items["glyph"] >= 0)
    keys = style_of[drawn] << 44 | items["glyph"][drawn].astype(np.int64) << 22 | codes[drawn]
    distinct, face = np.unique(keys, return_inverse=True)
    faces, listed = [], list(styles)
    for key in distinct.tolist():
        (font, is_flipped), code = listed[key >> 44], key & 0x3FFFFF
        faces.append(font.face(key >> 22 & 0x3FFFFF, claims[code] if code in claims else chr(code), is_flipped))

    is_space = np.array([not each.text for each in faces], bool)[face]
    after_space = np.roll(is_space, 1)[~is_space]
    items, run_of, face = items[drawn[~is_space]], run_of[drawn[~is_space]], face[~is_space]
    to_page = to_page[run_of]
    origin = items["x"][:, None] * to_page[:, 0] + items["y"][:, None] * to_page[:, 1] + to_page[:, 2]
    advance = items["advance"] * np.hypot(*axes[:, 0].T)[run_of]
    axes *= np.array([font.em for font in run_fonts])[:, None, None]
    along, up = axes[run_of, 0], axes[run_of, 1]
    ink = np.array([each.ink for each in faces]).reshape(-1, 4)[face]
    corners = origin[:, None] + ink[:, [0, 2, 2, 0], None] * along[:, None] + ink[:, [3, 3, 1, 1], None] * up[:, None]
    length = np.hypot(*along.T)
    em_area = np.abs(along[:, 0] * up[:, 1] - along[:, 1] * up[:, 0])
    area = np.array([each.area for each in faces])[face] * em_area

    low, high, clip = least(corners), most(corners), np.array([run.clip for run in runs]).reshape(-1, 4)[run_of]
    keep = (em_area > 1e-6) & ((high > 0) & (low < (width, height))).all(axis=1)
    return Layer(
        faces,
        face[keep],
        np.array([run.paint for run in runs], np.intp)[run_of[keep]],
        (~np.array([run.invisible for run in runs], bool)[run_of] & (area > 0))[keep],
        ((low < clip[:, :2]) | (high > clip[:, 2:])).any(axis=1)[keep],
        after_space[keep],
        origin[keep],
        along[keep] / length[keep, None],
        em_area[keep] / length[keep],
        advance[keep],
        corners[keep],
        area[keep],
    )


def _claims(items: NDArray[np.void]) -> tuple[NDArray[np.int64], dict[int, str]]:
    """A code for what each item claims. Codes past Unicode's end name the several characters of a ligature."""
    codes = items["code"].astype(np.int64)
    codes[(codes < 0) | (codes > sys.maxunicode)] = ord(UNMAPPED)
    longer: dict[int, str] = {}
    first = 0
    for index in np.flatnonzero(items["glyph"] < 0).tolist():
        if index and items["glyph"][index - 1] >= 0:
            first = index - 1
        longer[first] = longer.get(first, chr(codes[first])) + chr(codes[index])
    numbers = {claim: sys.maxunicode + 1 + number for number, claim in enumerate(dict.fromkeys(longer.values()))}
    codes[list(longer)] = [numbers[claim] for claim in longer.values()]
    return codes, {number: claim for claim, number in numbers.items()}

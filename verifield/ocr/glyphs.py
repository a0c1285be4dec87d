"""Checks that a text layer's characters are the ones that its glyphs show.

Each doubtful glyph is read alone, between two characters of a standard font that give its size and baseline. So a
verdict depends on the glyph only, and a file pays for it once however many pages use it.
"""

import math
import string
import unicodedata
import zlib
from functools import lru_cache

import numpy as np

from verifield.model.prepared import SPECIMEN_HEIGHT, OcrNeed, Specimen
from verifield.ocr.engine import Engine
from verifield.ocr.frames import Frames

UNMAPPED = "\ufffd"
"""Claimed for a glyph that its font gives no character for."""
PLAUSIBLE = 0.05
"""A claim stands if the recogniser gives it this chance."""
SURE = 0.8
MANY_LIES = 4
"""A page with this many false glyphs had its layer guessed by an earlier OCR. Its other claims have to be SURE."""

_ALIKE = ("-‐‑‒–—―−", "lI|", "'‘’`´′", '"“”″', ",‚", "·•∙", "µμ", "x×", "/⁄∕")
_FIGURE_MARKS = ".,-+()$€£%/:"
_ANY_SCRIPT = "lI1|LJjiroO0"
"""Strokes and rings that the recogniser finds in scripts that it doesn't know."""
_GAP = 4


def disprove(engine: Engine, need: OcrNeed) -> list[int]:
    """The ids of the unproven lines whose glyphs aren't what the layer claims."""
    neighbours = tuple(need.neighbours)
    false = {
        index for index, specimen in enumerate(need.specimens) if _is_false(engine, specimen, neighbours, PLAUSIBLE)
    }
    if sum(need.specimens[index].text.isascii() for index in false) >= MANY_LIES:
        false = {
            index for index, specimen in enumerate(need.specimens) if _is_false(engine, specimen, neighbours, SURE)
        }
    return [line.id for line in need.unproven if line.interrupted or not false.isdisjoint(line.specimens)]


def is_character(text: str) -> bool:
    """Whether this is a letter, a digit or a mark of figures, which the recogniser can be relied on to know."""
    return bool(text) and all(letter in string.ascii_letters + string.digits + _FIGURE_MARKS for letter in text)


def same_looks(claim: str) -> tuple[str, ...]:
    """The claim, and the characters that fonts draw just like it."""
    return next((tuple(group) for group in _ALIKE if len(claim) == 1 and claim in group), (claim,))


def _is_false(engine: Engine, specimen: Specimen, neighbours: tuple[Specimen, ...], enough: float) -> bool:
    claim = specimen.text
    if claim == UNMAPPED:
        return True
    digit, small, capital = neighbours
    letter = capital if claim.isupper() else small
    # Between letters a 0 passes for an O, so a letter that stands in numbers has to hold up between digits.
    settings = (digit, letter) if not claim.isalpha() else (digit,) if specimen.among_digits else (letter, digit)
    plain = "".join(part for part in unicodedata.normalize("NFKD", claim) if not unicodedata.combining(part))
    spellings = {*same_looks(claim), plain or claim}
    if claim in string.ascii_letters and claim.lower() in "copsuvwxz":
        spellings.add(claim.swapcase())
    readings = []
    for neighbour in settings:
        frames = _read(engine, specimen.ink, neighbour.ink)
        chance = sum(math.exp(frames.log_likelihood(neighbour.text + text + neighbour.text)) for text in spellings)
        if chance >= enough:
            return False
        readings.append(_middle(frames, neighbour.text))
    # Raised digits, fractions and the like decompose into characters too, but are read unreliably.
    if any(map(is_character, spellings - {plain})) or (
        is_character(plain) and (claim == plain or (claim.isalpha() and claim > "¿"))
    ):
        return True
    if claim.isascii() and (len(claim) > 1 or enough == SURE):
        return True
    return any(_contradicts(reading, specimen) for reading in readings if reading)


def _contradicts(reading: str, specimen: Specimen) -> bool:
    """For a claim that the recogniser may not know, only a sure reading of something else counts against it."""
    name = unicodedata.name(specimen.text[0], "")
    if name.startswith("CJK UNIFIED"):
        return reading.isascii() or not specimen.resembles
    if specimen.text.isalpha() and not name.startswith("LATIN"):
        return reading == specimen.resembles and reading.isalnum() and reading not in _ANY_SCRIPT
    return reading.isdigit() or (reading.isascii() and specimen.resembles in same_looks(reading))


def _middle(frames: Frames, neighbour: str) -> str:
    """The one character that was surely read between the neighbours, if there is one."""
    text = frames.text.replace(" ", "")
    is_framed = len(text) == 3 and text[0] == text[2] == neighbour
    return text[1] if is_framed and frames.log_likelihood(text) > math.log(SURE) else ""


@lru_cache(maxsize=8192)
def _read(engine: Engine, ink: bytes, neighbour: bytes) -> Frames:
    glyph, side = (
        np.frombuffer(zlib.decompress(rows), np.uint8).reshape(SPECIMEN_HEIGHT, -1) for rows in (ink, neighbour)
    )
    gap = np.zeros((SPECIMEN_HEIGHT, _GAP), np.uint8)
    return engine.recognize([255 - np.hstack([gap, side, gap, glyph, gap, side, gap])])[0]

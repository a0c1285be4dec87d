"""A recogniser reads every line from the left. This puts Arabic in the order in which it is written.

Like PaddleOCR, it applies the bidirectional algorithm to the line, so numbers and Latin words keep their own order.
"""

import unicodedata
from dataclasses import replace
from importlib import import_module
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifield.model.geometry import Box
from verifield.model.page import Word
from verifield.model.reading import PageReading, ReadLine
from verifield.ocr.frames import BLANK, TOP, Frames


def in_reading_order(reading: PageReading) -> PageReading:
    reading.lines = [_reordered(line) if _runs_leftwards(line.text) else line for line in reading.lines]
    return reading


def _runs_leftwards(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def _reordered(line: ReadLine) -> ReadLine:
    homes = [word for word in line.words for _ in f"{word.text} "]
    words = []
    for is_space, run in groupby(_written_order(line.text), lambda placed: placed[1].isspace()):
        if not is_space:
            places, letters = zip(*run, strict=True)
            box = Box.union(homes[place] for place in places)
            words.append(Word("".join(letters), box.x, box.y, box.width, box.height))
    frames, *others = (_reordered_frames(Frames.unpack(packed)).pack() for packed in (line.frames, *line.other_frames))
    return replace(line, text=" ".join(word.text for word in words), words=words, frames=frames, other_frames=others)


def _reordered_frames(frames: Frames) -> Frames:
    """So that they spell the text, for the stages that weigh other readings. They no longer tell positions."""
    starts = frames.starts()
    if not len(starts):
        return frames
    cuts = [0, *starts[1:].tolist(), len(frames.codes)]
    seen = "".join(map(chr, frames.codes[starts, 0].tolist()))
    codes: list[NDArray[Any]] = []
    probabilities: list[NDArray[Any]] = []
    for place, letter in _written_order(seen):
        own = slice(cuts[place], cuts[place + 1])
        # A certain blank after each character keeps doubled letters apart.
        codes += [
            np.where(frames.codes[own] == ord(seen[place]), ord(letter), frames.codes[own]),
            np.full((1, TOP), BLANK),
        ]
        probabilities += [frames.probabilities[own], np.eye(1, TOP)]
    return Frames(np.concatenate(codes).astype(np.uint32), np.concatenate(probabilities).astype(np.float32))


def _written_order(seen: str) -> list[tuple[int, str]]:
    """Each character's place from the left, and the character, with brackets mirrored.

    These are the steps of python-bidi's `get_display`, which doesn't tell where each character came from.
    """
    bidi = import_module("bidi.algorithm")
    level = bidi.get_base_level(seen)
    storage = bidi.get_empty_storage() | {"base_level": level, "base_dir": "LR"[level]}
    bidi.get_embedding_levels(seen, storage)
    for place, character in enumerate(storage["chars"]):
        character["place"] = place
    for step in (
        bidi.explicit_embed_and_overrides,
        bidi.resolve_weak_types,
        bidi.resolve_neutral_types,
        bidi.resolve_implicit_levels,
        bidi.reorder_resolved_levels,
        bidi.apply_mirroring,
    ):
        step(storage, False)
    return [(character["place"], character["ch"]) for character in storage["chars"]]

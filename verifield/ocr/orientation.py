"""Finds which way a page's text runs, with the detector and the recogniser alone."""

import math

import numpy as np

from verifield.model.geometry import text_angle
from verifield.ocr.detect import detect_lines
from verifield.ocr.engine import Engine
from verifield.ocr.frames import Frames
from verifield.ocr.pixels import Image, Quads, crop, sides

FIRST_WITNESSES, WITNESSES = 2, 7
PLAINLY_UPRIGHT = 0.93
LONG_LINE = 4.0
"""From this length, in heights, a line's own slope can be trusted."""


def find_oriented_lines(engine: Engine, image: Image, letter_height: float) -> tuple[Quads, float]:
    """The lines, each starting at its text's top left, and the text's angle in degrees clockwise."""
    quads = _aligned(detect_lines(engine, image, letter_height), 0)
    if not len(quads):
        return quads, 0.0
    turns = _quarter_turns(engine, image, quads)
    if turns:
        # The detector outlines upright text better.
        upright = _aligned(detect_lines(engine, np.ascontiguousarray(np.rot90(image, turns)), letter_height), 0)
        quads = _turned_back(upright, turns, image.shape)
    along, across = sides(quads)
    long_lines = quads[along > LONG_LINE * across]
    angle = text_angle(long_lines.tolist()) if len(long_lines) else 90.0 * turns
    return _steadied(quads, angle), angle


def turned(quads: Quads, turns: int) -> Quads:
    """The same rectangles, for text that is turned clockwise by this many quarters."""
    return np.roll(quads, -turns, axis=-2)


def direction(angle: float) -> Quads:
    """Rows are the unit vectors along and down the text."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return np.array([[cos, sin], [-sin, cos]], np.float32)


def legibility(frames: Frames) -> float:
    """How much was read with conviction. Text that is upside down gives fewer and weaker characters."""
    return float((frames.probabilities[frames.starts(), 0] ** 4).sum())


def _quarter_turns(engine: Engine, image: Image, quads: Quads) -> int:
    along, across = sides(quads)
    sideways = int(across[across > 1.5 * along].sum() > along[along > 1.5 * across].sum())
    along, across = sides(turned(quads, sideways))
    # Middling lines are the cheapest that hold enough letters to tell.
    witnesses = turned(quads, sideways)[np.argsort(np.abs(np.log(along / across / 5)), kind="stable")[:WITNESSES]]

    def read(chosen: Quads) -> list[Frames]:
        return engine.recognize([crop(image, quad) for quad in chosen])

    as_found: list[Frames] = []
    for some in np.split(witnesses, [FIRST_WITNESSES, 2 * FIRST_WITNESSES]):
        as_found += read(some)
        # Digits such as 0, 6, 8 and 9 read well either way up.
        has_letters = len({letter for frames in as_found for letter in frames.text} - set("01689.,- ")) >= 5
        if not sideways and has_letters and np.mean([frames.score for frames in as_found]) >= PLAINLY_UPRIGHT:
            return 0
    flipped = read(turned(witnesses, 2))
    prejudice = 1.0 if sideways else 1.1
    return sideways + 2 * (sum(map(legibility, flipped)) > prejudice * sum(map(legibility, as_found)))


def _aligned(quads: Quads, angle: float) -> Quads:
    """Each rectangle started at the corner from which its first side runs nearest to the angle."""
    edges = np.roll(quads, -1, axis=1) - quads
    heading = edges @ direction(angle)[0] / np.maximum(np.linalg.norm(edges, axis=2), 1e-6)
    order = (heading.argmax(axis=1)[:, None] + np.arange(4)) % 4
    return np.take_along_axis(quads, order[:, :, None], axis=1)


def _turned_back(quads: Quads, turns: int, shape: tuple[int, ...]) -> Quads:
    height, width = shape[:2]
    origin = [(0, 0), (width, 0), (width, height), (0, height)][turns]
    return np.asarray(quads @ direction(90 * turns) + origin, np.float32)


def _steadied(quads: Quads, angle: float) -> Quads:
    """Short lines take the page's angle, since a few letters outline no reliable slope of their own."""
    axes = direction(angle)
    upright = quads @ axes.T
    along, across = sides(quads)
    slope = np.abs(upright[:, 1, 1] - upright[:, 0, 1]) / np.maximum(along, 1)
    is_short = (along < LONG_LINE * across) & ((slope < 0.1) | (along < 2 * across))
    half = np.stack([along, across], axis=1) / 2
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
    steady = (upright.mean(axis=1)[:, None] + corners * half[:, None]) @ axes
    return np.where(is_short[:, None, None], steady, quads).astype(np.float32)

"""Reads lines: each once and cheaply, and those in doubt again from other crops."""

import math
from collections.abc import Callable, Sequence
from itertools import compress

import cv2
import numpy as np

from verifield.ocr.engine import Engine, Glancing
from verifield.ocr.frames import Frames
from verifield.ocr.lines import Line
from verifield.ocr.look_alikes import favour_amounts, favour_words, words_in
from verifield.ocr.orientation import legibility, turned
from verifield.ocr.pixels import Image, Quads, crop, grey, grown, resize, sides

PROSE_DOUBT = 0.12
FIGURE_DOUBT = 0.02
ILLEGIBLE = 0.75
FEWEST_TO_GLANCE = 40
SAMPLE = 12
"""Lines read with care, spread over the page. It is crisp if at most one of them is in any doubt."""


def first_look(image: Image, quad: Quads) -> Image:
    return crop(image, grown(quad, 0, 0, -0.03))


def softened_look(image: Image, quad: Quads) -> Image:
    """Closer, at full contrast and a little blurred, which joins the dots of thermal and worn print."""
    shade = grey(crop(image, grown(quad, 0, 0, -0.06)))
    dark, light = np.percentile(shade, [2, 85])
    stretched = np.clip((shade - dark) * (255 / max(light - dark, 30)), 0, 255).astype(np.uint8)
    return np.asarray(cv2.GaussianBlur(_at_height(stretched, 1.0), (0, 0), 0.9), np.uint8)


def wide_look(image: Image, quad: Quads) -> Image:
    """With more margin, and stretched, which gives cramped characters and decimal points frames of their own."""
    return _at_height(crop(image, grown(quad, 0.15, 0.15, 0.04)), 1.3)


def read_lines(engine: Engine, image: Image, quads: Sequence[Quads]) -> list[Line]:
    seen = engine.recognize([first_look(image, quad) for quad in quads])
    return [Line(quad, favour_amounts(frames)) for quad, frames in zip(quads, seen, strict=True)]


def read_page_lines(engine: Engine, image: Image, quads: Sequence[Quads]) -> list[Line]:
    """On a crisp page a line gets only a glance, unless that leaves any doubt."""
    if len(quads) < FEWEST_TO_GLANCE or not (isinstance(engine, Glancing) and engine.can_glance):
        return read_lines(engine, image, quads)

    def read_with_care(indexes: list[int]) -> dict[int, Line]:
        return dict(zip(indexes, read_lines(engine, image, [quads[index] for index in indexes]), strict=True))

    def unread() -> list[int]:
        return [index for index in range(len(quads)) if index not in lines]

    lines = read_with_care(np.linspace(0, len(quads) - 1, SAMPLE).astype(int).tolist())
    if sum(line.frames.doubt > FIGURE_DOUBT for line in lines.values()) <= 1:
        rest = unread()
        seen = engine.glance([crop(image, grown(quads[index], 0, 0, -0.06)) for index in rest])
        for index, frames in zip(rest, seen, strict=True):
            if frames.text and frames.doubt <= FIGURE_DOUBT:
                lines[index] = Line(quads[index], favour_amounts(frames))
    lines |= read_with_care(unread())
    return [lines[index] for index in range(len(quads))]


def turn_strays(engine: Engine, image: Image, lines: list[Line]) -> None:
    """Turns lines that run another way than their page. A lone digit is tall too, but no taller than a line."""
    if not lines:
        return
    usual_height = np.median([min(sides(line.quad)) for line in lines])
    tries = []
    for line in lines:
        along, across = sides(line.quad)
        if across > 1.5 * along and across > 1.8 * usual_height:
            tries += [(line, 1), (line, 3)]
        elif along > 2.5 * across and line.frames.score < ILLEGIBLE:
            tries.append((line, 2))
    others = read_lines(engine, image, [turned(line.quad, turns) for line, turns in tries])
    for (line, _), other in zip(tries, others, strict=True):
        if other.frames.score > ILLEGIBLE and legibility(other.frames) > 1.3 * legibility(line.frames) + 1:
            line.quad, line.frames = other.quad, other.frames


def look_again(engine: Engine, image: Image, lines: list[Line]) -> None:
    """A third look goes to those on which two disagree. Each line keeps the text that its looks find likeliest."""

    is_doubtful = [line.frames.doubt > _bearable_doubt(line.frames) for line in lines]
    doubtful = list(compress(lines, is_doubtful))
    sure_words = {
        word for line, doubt in zip(lines, is_doubtful, strict=True) if not doubt for word in words_in(line.frames)
    }

    def look(chosen: list[Line], cut: Callable[[Image, Quads], Image]) -> None:
        for line, frames in zip(chosen, engine.recognize([cut(image, line.quad) for line in chosen]), strict=True):
            line.other_looks.append(favour_words(favour_amounts(frames), sure_words))

    for line in doubtful:
        line.frames = favour_words(line.frames, sure_words)
    look(doubtful, softened_look)
    disputed = [line for line in doubtful if _letters(line.frames) != _letters(line.other_looks[0])]
    look(disputed, wide_look)
    for line in disputed:
        looks = [line.frames, *line.other_looks]
        best = max(looks, key=lambda chosen: sum(math.exp(other.log_likelihood(chosen.text)) for other in looks))
        if best.text:
            if len(looks) == 3 and best is looks[2]:
                line.quad = grown(line.quad, 0.15, 0.15, 0)  # word boxes come from the frames, which span this
            line.frames, line.other_looks = best, [other for other in looks if other is not best]


def _bearable_doubt(frames: Frames) -> float:
    text = frames.text
    return FIGURE_DOUBT if 2 * sum(map(str.isdigit, text)) >= len(text) else PROSE_DOUBT


def _letters(frames: Frames) -> str:
    return frames.text.replace(" ", "")


def _at_height(image: Image, stretch: float) -> Image:
    return resize(image, round(image.shape[1] * 40 / image.shape[0] * stretch), 40)

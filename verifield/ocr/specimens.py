"""Generated text, clean and worn, that shows the range of values an int8 network has to cover."""

import random
import string

import cv2
import numpy as np
import pymupdf

from verifield.ocr.pixels import Image, resize
from verifield.ocr.runtime import Tensor
from verifield.ocr.tensors import line_tensor, page_tensor

FONTS = ("helv", "hebo", "tiro", "cour", "tibi", "cobo")
WORDS = "Total balance PAYMENT Invoice No. date: (card) Überweisung crédit TAX 6% #4 of the and Street, Ltd. *** /"


def specimen_lines() -> list[Tensor]:
    chance = random.Random(0)
    return [line_tensor(_worn(resize(_line(chance), 200, 30), chance)) for _ in range(40)]


def specimen_pages() -> list[Tensor]:
    chance = random.Random(1)
    pages = []
    for _ in range(10):
        page = np.full((256, 256), 255, np.uint8)
        top, height = 4, chance.choice((10, 14, 18, 30, 50))
        while top + height < 250:
            line = _line(chance)
            line = resize(line, round(line.shape[1] * height / line.shape[0]), height)[:, :200]
            left = chance.randrange(256 - line.shape[1])
            page[top : top + height, left : left + line.shape[1]] = line
            page[top + height, :] = chance.choice((0, 255, 255, 255))
            top += height + chance.randrange(1, height)
        pages.append(page_tensor(_worn(page, chance)))
    return pages


def _line(chance: random.Random) -> Image:
    words = [
        *chance.sample(WORDS.split(), 2),
        f"{chance.choice(('$', '-', '', '£'))}{chance.uniform(0, 10 ** chance.randint(1, 5)):,.2f}",
        "".join(chance.choices(string.ascii_letters + string.digits * 3 + "-/:", k=6)),
    ]
    text, font = " ".join(chance.sample(words, chance.randint(2, 3))), chance.choice(FONTS)
    with pymupdf.open() as document:
        page = document.new_page(width=pymupdf.get_text_length(text, font, 24) + 12, height=32)
        page.insert_text((6, 24), text, fontname=font, fontsize=24)
        picture = page.get_pixmap(colorspace=pymupdf.csGRAY)
        return np.frombuffer(picture.samples, np.uint8).reshape(picture.height, picture.width)


def _worn(clean: Image, chance: random.Random) -> Image:
    shade = cv2.GaussianBlur(clean, (0, 0), chance.choice((0.1, 0.5, 0.9)))[..., None] / 255
    if chance.random() < 0.2:
        shade = shade.round()
    dark = np.array([chance.uniform(0, 140) for _ in range(3)]) * chance.choice((0, 0.3, 1))
    light = 255 - np.array([chance.uniform(0, 70) for _ in range(3)]) * chance.choice((0, 0.3, 1))
    ink, paper = (light, dark) if chance.random() < 0.15 else (dark, light)
    noise = np.random.default_rng(chance.randrange(2**32)).normal(0, chance.choice((0, 3, 10)), shade.shape)
    return np.asarray(np.clip(ink + (paper - ink) * shade + noise, 0, 255), np.uint8)

"""Frames from a spelling such as `3[1 .9|7 .1][_ .7|. .3]60`, where `_` is no character."""

import re

import numpy as np

from verifield.ocr.frames import BLANK, TOP, Frames


def frames_of(spelling):
    rows = [[("_", 1.0)]]
    for choices, letter in re.findall(r"\[(.+?)\]|(.)", spelling):
        pairs = [(choice[0], float(choice[2:])) for choice in choices.split("|")] if choices else [(letter, 1.0)]
        rows += [pairs, [("_", 1.0)]]
    rows = [row + [("_", 0.0)] * (TOP - len(row)) for row in rows]
    codes = [[BLANK if letter == "_" else ord(letter) for letter, _ in row] for row in rows]
    return Frames(np.array(codes, np.uint32), np.array([[chance for _, chance in row] for row in rows], np.float32))

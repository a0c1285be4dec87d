"""What the readers allow for in text that OCR read, and never in a text layer."""

import re
from dataclasses import replace

from verifield.layout.text import Run
from verifield.model.geometry import Box

_SPLIT_CENTS = re.compile(r"(?P<head>(?:[-+$€£]{0,2}\d{0,3} )*\S*\d[.,]\d) \d[-)]?(?: [€$£]| ?[CD]R)?")


def is_scanned(run: Run) -> bool:
    return all(first.by != "text_layer" for first in run.words[0].block.readings[:1])


def with_whole_cents(run: Run) -> Run:
    """OCR now and then sees a space between the two digits of the cents."""
    split = _SPLIT_CENTS.fullmatch(run.text)
    if not split or len(run.blocks) > 1 or run.has_unread_ink or not is_scanned(run):
        return run
    count = len(split["head"].split())
    (*before, first), (second, *after) = run.words[:count], run.words[count:]
    box = Box.union([first.page_box, second.page_box])
    whole = replace(first, text=first.text + second.text, width=second.right - first.x, page_box=box)
    return Run([*before, whole, *after])

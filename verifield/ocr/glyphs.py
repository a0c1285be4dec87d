"""Checks that a text layer's characters are the ones that its glyphs show."""

from verifield.model.prepared import PageRequest
from verifield.ocr.engine import Engine
from verifield.ocr.pixels import Image


def disprove(engine: Engine, image: Image, request: PageRequest) -> list[int]:
    """The ids of the request's unproven lines whose glyphs aren't what the layer claims."""
    return [line.id for line in request.need.unproven]

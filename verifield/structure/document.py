"""Chooses how a document is structured."""

from verifield.layout.analyse import Layout
from verifield.model.job import Options
from verifield.model.page import Page
from verifield.model.question import Consultation
from verifield.settings import Settings
from verifield.structure.outcome import Structured


def structure(
    pages: list[Page], layout: Layout, options: Options, settings: Settings, consultation: Consultation
) -> Structured:
    return Structured()

"""Seeded bank statements with their right answers, born-digital or scanned.

statement(LAYOUTS["de-giro"], seed=3, pages=2).scanned("fax").save(folder, "name")
"""

from benchmarks.generate.document import Document, statement
from benchmarks.generate.layout import Column, Layout
from benchmarks.generate.layouts import HELD_OUT, LAYOUTS, dense
from benchmarks.generate.scan import QUALITIES

__all__ = ["HELD_OUT", "LAYOUTS", "QUALITIES", "Column", "Document", "Layout", "dense", "statement"]

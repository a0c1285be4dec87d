import pytest

from verifield.assemble.blocks import build_page
from verifield.model.geometry import Box
from verifield.model.prepared import OcrNeed, PreparedPage
from verifield.model.reading import PageReading, ReadLine
from verifield.settings import Settings
from verifield.spool import Spool
from verifield.trust.rating import rate


@pytest.mark.parametrize(("regions", "width", "kept"), [(None, 8, 1), ([], 60, 1), ([], 8, 0)])
def test_unread_ink_becomes_a_flagged_block_unless_it_is_a_digital_pages_pictogram(regions, width, kept):
    prepared = PreparedPage(page_number=1, width=612, height=792, need=OcrNeed(regions=regions))
    unread = ReadLine("", Box(50, 50, width, 10).corners(), [], 0.0, b"")
    page, lines, _ = build_page(prepared, PageReading(engine="native", model="m", fingerprint="f", lines=[unread]))
    rate(page, lines, Settings.load(), Spool())
    assert [(block.text, block.status, block.reasons) for block in page.text_blocks] == [
        ("", "needs_review", ["unread_ink"])
    ] * kept

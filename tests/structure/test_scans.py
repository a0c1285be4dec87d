import pytest

from tests.structure.reading import pages_of, typed
from verifield.layout.analyse import analyse
from verifield.structure.scans import with_whole_cents


@pytest.mark.parametrize(
    ("printed", "by", "mended"),
    [
        ("14,2 5", "ocr", "14,25"),
        ("-1 214,2 5 €", "ocr", "-1 214,25 €"),
        ("$14.2 5-", "ocr", "$14.25-"),
        ("14.2 5 CR", "ocr", "14.25 CR"),
        ("1.5 2 litres", "ocr", "1.5 2 litres"),
        ("7.5 3", "text_layer", "7.5 3"),
    ],
)
def test_only_an_amount_that_ocr_split_is_joined(printed, by, mended):
    (row,) = analyse(pages_of(typed(printed), by)).pages[0].rows
    assert [with_whole_cents(run).text for run in row.runs] == [mended]

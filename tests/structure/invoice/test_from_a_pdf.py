import pymupdf

import verifield
from tests.structure.invoice import bills


def test_an_invoice_is_recognised_and_accepted_and_its_total_is_where_it_is_cited(tmp_path):
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((40, 60), bills.ENGLISH, fontname="cour", fontsize=10, lineheight=1.4)
        printed = page.search_for("216.00")[0]
        pdf.save(tmp_path / "bill.pdf")
    result = verifield.extract(tmp_path / "bill.pdf")
    assert (result.status, result.document_type, result.data["total"]) == ("accepted", "invoice", "216.00")
    box = result.citations["/total"].bounding_box
    assert box.x < (printed.x0 + printed.x1) / 2 < box.right
    assert box.y < (printed.y0 + printed.y1) / 2 < box.bottom

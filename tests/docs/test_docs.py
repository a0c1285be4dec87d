import re

import pytest

from tests.docs import settings_page
from verifield.settings import Settings
from verifield.trust.reasons import SENTENCES

ROOT = settings_page.PAGE.parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_settings_page_is_current():
    text = settings_page.PAGE.read_text(encoding="utf-8")
    assert text == settings_page.page(), "run make docs"
    assert all(f"| `{name}` |" in text for name in Settings.model_fields)


def test_every_reason_is_documented():
    text = (ROOT / "docs" / "trust.md").read_text(encoding="utf-8")
    assert [code for code in SENTENCES if f"`{code}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []

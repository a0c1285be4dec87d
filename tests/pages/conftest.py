import pytest

from tests.pages.documents import stored
from verifield.pages.document import prepare_page


@pytest.fixture
def prepare(tmp_path, settings):
    """Prepares a page of a file that is given as bytes or as one of its PDF pages."""
    return lambda content, number=1: prepare_page(stored(tmp_path, content), number, None, settings)

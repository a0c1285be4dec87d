import pytest

from tests.viewer.browsing import chromium, window


# Not for the whole session: Playwright keeps an event loop running, which other tests' asyncio.run would refuse.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with window(browser) as page:
        yield page

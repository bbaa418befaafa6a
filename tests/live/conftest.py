import pytest

from corefnn import Resolver
from tests.stand_in import StandIn
from tests.views.conftest import browser  # noqa: F401


@pytest.fixture
def resolver():
    return Resolver(StandIn(), check_language=False)


@pytest.fixture
def tab(browser):  # noqa: F811
    """It fails the test if a script throws, breaks the page's policy, or fetches anything from elsewhere."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    yield page
    page.close()
    assert not faults

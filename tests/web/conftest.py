import pytest

from tests.support.browser import chromium, set_scheme


@pytest.fixture(scope="module")
def _browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def browser(_browser):
    set_scheme(_browser, "light")
    return _browser

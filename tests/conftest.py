import pytest
from click.testing import CliRunner

from attnfig.cli import attnfig
from tests.support.tools import need


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*tools): skips without these programs or fonts")
    config.addinivalue_line("markers", "slow: left out of make test-fast")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        need(*marker.args)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command line in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        result = CliRunner().invoke(attnfig, [str(a) for a in arguments], input=input, catch_exceptions=False)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run

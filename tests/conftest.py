import os
import signal
from contextlib import ExitStack
from importlib.util import find_spec

import pytest
from hypothesis import settings

from tests.support.processes import Server
from tests.support.web import WITH_HTTP

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

# A shell ignores SIGINT in background jobs, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

for variable in [name for name in os.environ if name.startswith(("HANOI_SERVER", "NO_COLOR"))]:
    del os.environ[variable]


@pytest.fixture(scope="session")
def server():
    """One server for all the tests that leave it unharmed."""
    with Server(*WITH_HTTP * bool(find_spec("aiohttp"))) as shared:
        yield shared


@pytest.fixture
def start_server():
    with ExitStack() as stack:
        yield lambda *flags, **options: stack.enter_context(Server(*flags, **options))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return failing_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return failing_if_skipped_in_ci((yield))


def failing_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"in CI a skip is a failure: {report.longrepr[2]}"
    return report

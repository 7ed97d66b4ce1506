import pytest


@pytest.fixture
def site(server, monkeypatch):
    """The HTTP address of the shared server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return server.http_address

"""A `hanoi-server` behind the same interface as `hanoi_core.solve`."""

from hanoi_client.aio import AsyncClient, AsyncSolution
from hanoi_client.client import Client
from hanoi_client.errors import ServerError

__all__ = ["AsyncClient", "AsyncSolution", "Client", "ServerError"]

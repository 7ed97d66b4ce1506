"""Writes a response's body, so that a client cannot take a part of it for the whole."""

from typing import Self

from aiohttp.web import BaseRequest, StreamResponse


class BodyWriter:
    """Under TLS, Python's `readline` would take a cut between two chunks for the end.

    So there, we frame the chunks ourselves, and the line break that ends each one waits for the
    next write.
    """

    def __init__(self, request: BaseRequest, response: StreamResponse) -> None:
        self._request = request
        self._response = response
        self._is_tls_chunked = request.secure and "Transfer-Encoding" in response.headers
        self._owed = b""

    @classmethod
    async def begin(cls, request: BaseRequest, response: StreamResponse) -> Self:
        """Sends the response's head."""
        if request.transport:  # With this, `drain` waits until the kernel has everything.
            request.transport.set_write_buffer_limits(1)
        await response.prepare(request)
        return cls(request, response)

    async def write(self, data: memoryview) -> None:
        """Returns once the kernel has the data."""
        transport = self._request.transport
        if self._is_tls_chunked and transport:
            transport.write(self._owed + b"%x\r\n" % len(data) + data)
            self._owed = b"\r\n"
        else:
            await self._response.write(data)
        await self._request.writer.drain()

    async def end(self) -> None:
        if self._request.transport:
            self._request.transport.write(self._owed)
        await self._response.write_eof()

"""Which answer a request gets, and the headers that every answer has."""

import re
from collections.abc import AsyncGenerator
from contextlib import ExitStack, aclosing
from functools import partial
from typing import NamedTuple

from aiohttp.web import BaseRequest, Response, StreamResponse

from hanoi_api.costs import cost
from hanoi_server.admission import Caller
from hanoi_server.calls import AsyncStream, Calls
from hanoi_server.counting import JSON_ENTRY_BYTES, Count
from hanoi_server.http import openapi
from hanoi_server.http.caching import ASK_AGAIN, Policy
from hanoi_server.http.moves import Answer, answer_for, plan_download, sizes
from hanoi_server.http.page import ANY_DIGEST, page_documents
from hanoi_server.http.problems import RequestError, problem_for
from hanoi_server.http.queries import Query
from hanoi_server.http.routes import COUNTS, MOVES, ROUTES, Lookup, json_document
from hanoi_server.options import Options
from hanoi_text.records import counts_record

_DESCRIPTION = "/v1/openapi.json"
_METHODS = ("GET", "HEAD")
_ADVICE = f"every route is a GET, and {_DESCRIPTION} lists them"
_ALWAYS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Server": "hanoi-stream",
}
# These are sent whether or not a request has an Origin, so that one cached copy serves all.
_TO_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "*"}


class Body(NamedTuple):
    """A body that is still to be made. Whoever sends it does so inside `with place`."""

    place: ExitStack  # It holds the stream's place, and logs how the stream ends.
    chunks: AsyncGenerator[bytes, None]


HttpAnswer = tuple[StreamResponse, Body | None]


class App:
    def __init__(self, calls: Calls, options: Options, grpc_port: int) -> None:
        is_public = not options.tls_client_ca
        self._calls = calls
        self._page = page_documents(options, grpc_port)
        self._description = json_document(openapi.description(), ASK_AGAIN)
        self._policy = Policy(is_public, offers_gzip=options.gzip)
        self._page_policy = Policy(is_public, offers_gzip=True)  # Each file is compressed once.
        self._headers = _ALWAYS | _TO_ANY_ORIGIN if is_public else _ALWAYS
        for path in ROUTES:
            calls.metrics.declare(path, is_stream=path == MOVES)

    async def answer(self, request: BaseRequest, caller: Caller) -> HttpAnswer:
        try:
            response, body = await self._route(request, caller)
        except Exception as error:
            response, body = problem_for(error), None
        response.headers.update(self._headers)
        return response, body

    async def _route(self, request: BaseRequest, caller: Caller) -> HttpAnswer:
        path = request.path or "/"
        route = ROUTES.get(path)
        document = self._page.get(path) or self._page.get(ANY_DIGEST.sub("", path))
        if not (route or document or path == _DESCRIPTION):
            raise RequestError(_ADVICE, 404)
        if request.method not in _METHODS:
            return self._preflight(request), None
        if document:  # The page reads its query itself.
            return self._page_policy.respond(request, document), None
        query = Query(request.rel_url.raw_query_string, route.parameters if route else {})
        if not route:
            return self._policy.respond(request, self._description), None
        if route.lookup:
            return await self._look_up(request, caller, query, route.lookup), None
        if path == COUNTS:
            return await self._count(request, caller, query), None
        return await self._download(request, caller, query)

    async def _look_up(
        self, request: BaseRequest, caller: Caller, query: Query, lookup: Lookup
    ) -> Response:
        with self._calls.lookup(request.path):
            solution = query.solution(self._calls.max_search)
            return await self._calls.compute_async(
                caller,
                cost(solution.puzzle.rules, solution.disks),
                lambda: self._policy.respond(request, lookup(query, solution)),
            )

    async def _count(self, request: BaseRequest, caller: Caller, query: Query) -> Response:
        calls = self._calls
        with calls.lookup(COUNTS):
            solution = query.solution(calls.max_search)
            range_cost = cost(solution.puzzle.rules, solution.disks)
            first, last = await calls.compute_async(
                caller, range_cost, lambda: query.range(solution)
            )
            count = Count(solution, first, last)
            count.check_size(JSON_ENTRY_BYTES)

            def work() -> Response:
                counts = count.run(partial(calls.check_wanted, caller))
                return self._policy.respond(request, json_document(counts_record(counts)))

            return await calls.compute_async(caller, count.cost, work, is_batch=True)

    async def _download(self, request: BaseRequest, caller: Caller, query: Query) -> HttpAnswer:
        with ExitStack() as place:
            stream = place.enter_context(self._calls.stream_async(MOVES, caller))
            plan = partial(plan_download, request, query, self._policy, self._calls.max_search)
            download = await stream.begin(plan)
            size = 0
            if download.has_length:
                async for size_so_far in stream.each(sizes(download)):
                    size = size_so_far
            answer = await stream.step(partial(answer_for, download, size))
            return answer.response, Body(place.pop_all(), _counted_chunks(stream, answer))

    def _preflight(self, request: BaseRequest) -> Response:
        """Answers a browser that asks whether another origin may send its request."""
        method = request.headers.get("Access-Control-Request-Method")
        if not (self._policy.is_public and request.method == "OPTIONS" and method in _METHODS):
            raise RequestError(_ADVICE, 405, headers={"Allow": ", ".join(_METHODS)})
        wanted = request.headers.get("Access-Control-Request-Headers", "")
        headers = {
            "Access-Control-Allow-Methods": ", ".join(_METHODS),
            "Access-Control-Allow-Headers": ", ".join(re.findall(r"[\w.-]+", wanted, re.ASCII)),
            "Access-Control-Max-Age": "600",
            "Cache-Control": ASK_AGAIN,
        }
        return Response(headers=headers)


async def _counted_chunks(stream: AsyncStream, answer: Answer) -> AsyncGenerator[bytes, None]:
    stream.count_sent(answer.moves_in_body)
    if answer.chunks:
        async with aclosing(stream.each(answer.chunks)) as chunks:
            async for data, moves in chunks:
                yield data
                stream.count_sent(moves)

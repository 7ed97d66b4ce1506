"""Which answer a request gets, and the headers that every answer has."""

import re
from collections.abc import AsyncGenerator
from functools import partial

from aiohttp.web import BaseRequest, Response, StreamResponse

from hanoi_api.costs import cost
from hanoi_server.admission import Caller
from hanoi_server.calls import Calls
from hanoi_server.http import openapi
from hanoi_server.http.caching import ASK_AGAIN, Policy
from hanoi_server.http.moves import moves_answer
from hanoi_server.http.page import ANY_DIGEST, page_documents
from hanoi_server.http.problems import RequestError, problem_for
from hanoi_server.http.queries import Query
from hanoi_server.http.routes import ROUTES, json_document
from hanoi_server.options import Options

Chunks = AsyncGenerator[bytes, None]
HttpAnswer = tuple[StreamResponse, Chunks | None]  # a stream has its body still to be made

_DESCRIPTION = "/v1/openapi.json"
_METHODS = ("GET", "HEAD")
_ADVICE = f"every route is a GET, and {_DESCRIPTION} lists them"
_ALWAYS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Server": "hanoi-stream",
}
# Sent whether or not a request has an Origin, so that one cached copy serves all.
_TO_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "*"}


class App:
    def __init__(self, calls: Calls, options: Options, grpc_port: int) -> None:
        is_public = not options.tls_client_ca
        self._calls, self._page = calls, page_documents(options, grpc_port)
        self._description = json_document(openapi.description(), ASK_AGAIN)
        self._policy = Policy(is_public, offers_gzip=options.gzip)
        self._page_policy = Policy(is_public, offers_gzip=True)  # each file is compressed once
        self._headers = _ALWAYS | _TO_ANY_ORIGIN if is_public else _ALWAYS
        for path, route in ROUTES.items():
            calls.metrics.declare(path, is_stream=not route.lookup)

    async def answer(self, request: BaseRequest, caller: Caller) -> HttpAnswer:
        try:
            response, chunks = await self._route(request, caller)
        except Exception as error:
            response, chunks = problem_for(error), None
        response.headers.update(self._headers)
        return response, chunks

    async def _route(self, request: BaseRequest, caller: Caller) -> HttpAnswer:
        path, calls, policy = request.path or "/", self._calls, self._policy
        route = ROUTES.get(path)
        document = self._page.get(path) or self._page.get(ANY_DIGEST.sub("", path))
        if not (route or document or path == _DESCRIPTION):
            raise RequestError(_ADVICE, 404)
        if request.method not in _METHODS:
            return self._preflight(request), None
        if document:  # whose query is for the page itself to read
            return self._page_policy.respond(request, document), None
        query = Query(request.rel_url.raw_query_string, route.parameters if route else {})
        if not route:
            return policy.respond(request, self._description), None
        if not (lookup := route.lookup):
            start = partial(moves_answer, request, query, policy, calls.max_search)
            stream = calls.stream_async(path, caller, start)
            while not (response := await anext(stream)):  # the file is being measured
                pass
            return response, stream
        with calls.lookup(path):
            solution = query.solution(calls.max_search)
            return await calls.compute_async(
                caller,
                cost(solution.puzzle.rules, solution.disks),
                lambda: policy.respond(request, lookup(query, solution)),
            ), None

    def _preflight(self, request: BaseRequest) -> Response:
        """The answer to a browser that asks whether another origin may send its request."""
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

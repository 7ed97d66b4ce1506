"""The ASGI application: which answer a request gets, and the headers that every answer has."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from hanoi_api.costs import cost
from hanoi_core import HanoiError
from hanoi_server.calls import Calls
from hanoi_server.http import openapi
from hanoi_server.http.caching import ASK_AGAIN, Policy
from hanoi_server.http.moves import Streamed, moves_answer
from hanoi_server.http.page import Page
from hanoi_server.http.problems import problem, problem_for
from hanoi_server.http.queries import Query
from hanoi_server.http.routes import ROUTES, Route, json_document
from hanoi_server.options import Options

_DESCRIPTION = "/v1/openapi.json"
_METHODS = ("GET", "HEAD")
_ADVICE = f"every route is a GET, and {_DESCRIPTION} lists them"
_ALWAYS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        b"connect-src 'self'; base-uri 'none'; form-action 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
]
# Sent whether or not a request has an Origin, so that one cached copy serves all.
_TO_ANY_ORIGIN = [(b"access-control-allow-origin", b"*"), (b"access-control-expose-headers", b"*")]


class App:
    def __init__(self, calls: Calls, options: Options, grpc_port: int) -> None:
        is_public = not options.tls_client_ca
        self._calls, self._page = calls, Page(options, grpc_port)
        self._description = json_document(openapi.description(), ASK_AGAIN)
        self._policy = Policy(is_public, offers_gzip=options.gzip)
        self._page_policy = Policy(is_public, offers_gzip=True)  # each file is compressed once
        self._headers = _ALWAYS + _TO_ANY_ORIGIN * is_public
        for path, route in ROUTES.items():
            calls.metrics.declare(path, is_stream=not route.lookup)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._answer(Request(scope))
        except HanoiError as error:
            response = problem_for(error)
        response.raw_headers += self._headers
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> Response:
        path, query_text = request.scope["path"], request.scope["query_string"].decode("latin-1")
        route = ROUTES.get(path)
        document = None if route else self._page.find(path)
        if not (route or document or path == _DESCRIPTION):
            return problem(404, _ADVICE)
        if request.method not in _METHODS:
            return self._preflight(request) or problem(405, _ADVICE, {"Allow": ", ".join(_METHODS)})
        if document:  # whose query is for the page itself to read
            return self._page_policy.respond(request, document)
        query = Query(query_text, route.parameters if route else {})
        if not route:
            return self._policy.respond(request, self._description)
        return await self._call(request, path, route, query)

    async def _call(self, request: Request, path: str, route: Route, query: Query) -> Response:
        calls, caller, policy = self._calls, request.scope["state"]["caller"], self._policy
        if not (lookup := route.lookup):
            stream = calls.stream_async(path, caller, partial(moves_answer, request, query, policy))
            return await Streamed.of(stream)
        with calls.lookup(path):
            solution = query.solution(calls.search_limit)
            return await calls.compute_async(
                caller,
                cost(solution.puzzle.rules, solution.disks),
                lambda limit: policy.respond(request, lookup(query, solution.limited(limit))),
            )

    def _preflight(self, request: Request) -> Response | None:
        """The answer to a browser that asks whether another origin may send its request."""
        method = request.headers.get("Access-Control-Request-Method")
        if not (self._policy.is_public and request.method == "OPTIONS" and method in _METHODS):
            return None
        wanted = request.headers.get("Access-Control-Request-Headers", "")
        headers = {
            "Access-Control-Allow-Methods": ", ".join(_METHODS),
            "Access-Control-Allow-Headers": wanted,
            "Access-Control-Max-Age": "600",
            "Cache-Control": ASK_AGAIN,
        }
        return Response(None, 200, headers)

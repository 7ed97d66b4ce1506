"""When to try again, and when to give up. No I/O, so both clients share it."""

import math
import random
import time
from typing import Any

import grpc

from hanoi_api.costs import CHEAP, price_of
from hanoi_api.statuses import CALLER_ERRORS
from hanoi_client.base import BaseClient, ServerError
from hanoi_client.remote import Lookup
from hanoi_core import InvalidInputError
from hanoi_core.internal import MAX_SEARCH_STEPS, Puzzle, search_steps

_Code = grpc.StatusCode
# A proxy that loses its backend in mid-stream reports any of these, not only UNAVAILABLE.
_RETRYABLE = {
    _Code.UNAVAILABLE,
    _Code.RESOURCE_EXHAUSTED,
    _Code.DEADLINE_EXCEEDED,
    _Code.CANCELLED,
    _Code.INTERNAL,
    _Code.UNKNOWN,
}
_FIRST_DELAY, _LONGEST_DELAY = 0.05, 2.0
_PROBE_SECONDS, _PROBES = 1.0, 3
_MOST_HEDGED_BYTES = 32 << 10  # of packed numbers: copies of more would only clog a slow link
_SHORT_SEARCH = 10**6  # steps, which take tens of milliseconds
_jitter = random.Random()  # apart from the program's own, perhaps seeded, generator

# Long enough for a server that was started a moment ago; short enough to report within 5 s.
FIRST_CONTACT_SECONDS = 3.5

Failure = tuple[grpc.StatusCode, str]
SILENCE: Failure = (_Code.DEADLINE_EXCEEDED, "no answer in time")


def failure_of(error: grpc.RpcError) -> Failure:
    return error.code(), error.details() or ""


class Deadline:
    """One wait, with back-off between its tries: for an answer, or for a stream's next message."""

    def __init__(self, client: BaseClient, seconds: float, puzzle: Puzzle) -> None:
        self._address, self._puzzle = client.address, puzzle
        self._seconds = seconds
        self._began = time.monotonic()
        self._failures = 0
        self._cause = ""

    @property
    def remaining(self) -> float:
        return self._seconds - (time.monotonic() - self._began)

    def shorten(self, seconds: float) -> None:
        self._seconds = min(self._seconds, seconds)

    def delay_after(self, failure: Failure, at_least_once: bool = False) -> float:
        """How long to wait before the next try. Raises where there should be none."""
        code, details = failure
        if code is _Code.INVALID_ARGUMENT and self._puzzle.is_searched:
            # The request was checked here, so the server's limit on searches is lower than ours.
            raise InvalidInputError(
                f"this puzzle needs a search, which the server at {self._address} will not make: "
                f"raise its --max-search, or solve without a server. It said: {details}"
            ) from None
        if code in CALLER_ERRORS:
            raise CALLER_ERRORS[code](details) from None
        if code is not _Code.DEADLINE_EXCEEDED or not self._cause:  # a time-out explains least
            self._cause = f"{code.name}: {' '.join(details.split())}"
        if code not in _RETRYABLE:
            raise ServerError(f"the server at {self._address} refused: {self._cause}") from None
        ceiling = min(_FIRST_DELAY * 2 ** min(self._failures, 10), _LONGEST_DELAY)
        delay = _jitter.uniform(ceiling / 2, ceiling)
        self._failures += 1
        if self.remaining <= 0 and not (at_least_once and self._failures == 1):
            raise ServerError(
                f"gave up on the server at {self._address} after {self._seconds:g} s: {self._cause}"
            ) from None
        return max(0, min(delay, self.remaining - _FIRST_DELAY)) or _FIRST_DELAY


class Attempts(Deadline):
    """How to make one look-up: with how many calls at once, and for how long.

    A cheap look-up with no prompt answer has probably met a frozen replica. So its first tries
    have short deadlines, and from the second on it is hedged: several copies are sent together,
    which mostly reach different replicas, and the first to end decides. A costly look-up may
    merely be slow, so it gets one call with the whole time-out.
    """

    def __init__(self, client: BaseClient, lookup: Lookup[Any], reached_before: bool) -> None:
        super().__init__(client, client.timeout, lookup.puzzles[0])
        self.copies = 1
        if len(getattr(lookup.request, "numbers", ())) <= _MOST_HEDGED_BYTES:
            self._probes, self._probe_seconds = _PROBES, _PROBE_SECONDS
            self._hedge = max(2, client.address.count(",") + 1)  # one name may stand for several
        else:
            self._probes, self._probe_seconds, self._hedge = 2, client.timeout / 4, 1
        may_search_long = any(
            _SHORT_SEARCH < search_steps(puzzle.moving_disks, puzzle.pegs) <= MAX_SEARCH_STEPS
            for puzzle in lookup.puzzles
            if puzzle.is_searched
        )
        if may_search_long or price_of(lookup.request).cost > CHEAP:
            self._probes = 0
        self._most_seconds = math.inf if reached_before else FIRST_CONTACT_SECONDS
        if not may_search_long:  # a server that is searching is silent, yet well
            self.shorten(self._most_seconds)

    @property
    def timeout(self) -> float:
        return min(self.remaining, self._probe_seconds if self._probes else math.inf)

    def delay_after_error(self, error: grpc.RpcError) -> float:
        if error.code() is not _Code.DEADLINE_EXCEEDED:
            self.shorten(self._most_seconds)
        if error.code() is _Code.RESOURCE_EXHAUSTED:  # busy: copies would add to it
            self._probes, self.copies = 0, 1
        elif error.code() is _Code.DEADLINE_EXCEEDED and self._probes:
            self._probes, self.copies = self._probes - 1, self._hedge
        return self.delay_after(failure_of(error))

"""When to try again, and when to give up. It does no I/O, so both clients share it."""

import math
import random
import time
from typing import Any, NamedTuple

import grpc

from hanoi_api.costs import CHEAP
from hanoi_api.messages import Request
from hanoi_api.statuses import CALLER_ERRORS
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.errors import ServerError
from hanoi_client.lookup import Lookup
from hanoi_client.settings import Settings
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
_FIRST_DELAY = 0.05
_LONGEST_DELAY = 2.0
_PROBES = 3
_PROBE_SECONDS = 1.0
_MOST_HEDGED_BYTES = 32 << 10  # Copies of more packed numbers would only clog a slow link.
_SHORT_SEARCH = 10**6  # This many steps take tens of milliseconds.
_jitter = random.Random()  # It leaves the program's own generator alone, which may be seeded.

# This is long enough for a server that has only just been started, and reports within 5 s.
FIRST_CONTACT_SECONDS = 3.5


class Failure(NamedTuple):
    code: grpc.StatusCode
    details: str


SILENCE = Failure(_Code.DEADLINE_EXCEEDED, "no answer in time")


def failure_of(error: grpc.RpcError) -> Failure:
    return Failure(error.code(), error.details() or "")


class Deadline:
    """One wait, with back-off between its tries: for an answer, or for a stream's next message."""

    def __init__(self, address: str, seconds: float, puzzle: Puzzle) -> None:
        self._address = address
        self._seconds = seconds
        self._puzzle = puzzle
        self._began = time.monotonic()
        self._failures = 0
        self._cause = ""

    @property
    def remaining(self) -> float:
        return self._seconds - (time.monotonic() - self._began)

    def shorten(self, seconds: float) -> None:
        self._seconds = min(self._seconds, seconds)

    def delay_after(self, failure: Failure, at_least_once: bool = False) -> float:
        """Returns how long to wait before the next try. Raises where there should be none."""
        self._raise_if_callers_fault(failure)
        code, details = failure
        if code is not _Code.DEADLINE_EXCEEDED or not self._cause:  # A time-out explains least.
            self._cause = f"{code.name}: {' '.join(details.split())}"
        if code not in _RETRYABLE:
            raise ServerError(f"the server at {self._address} refused: {self._cause}") from None
        ceiling = min(_FIRST_DELAY * 2 ** min(self._failures, 10), _LONGEST_DELAY)
        self._failures += 1
        if self.remaining <= 0 and not (at_least_once and self._failures == 1):
            raise ServerError(
                f"gave up on the server at {self._address} after {self._seconds:g} s: {self._cause}"
            ) from None
        delay = _jitter.uniform(ceiling / 2, ceiling)
        spare = self.remaining - _FIRST_DELAY  # The last try needs some time too.
        return min(delay, spare) if spare > 0 else _FIRST_DELAY

    def _raise_if_callers_fault(self, failure: Failure) -> None:
        code, details = failure
        if code is _Code.INVALID_ARGUMENT and self._puzzle.is_searched and "search" in details:
            # The request was checked here, so the server's limit on searches is lower than ours.
            raise InvalidInputError(
                f"this puzzle needs a search, which the server at {self._address} will not make: "
                f"raise its --max-search, or solve without a server. It said: {details}"
            ) from None
        if code in CALLER_ERRORS:
            raise CALLER_ERRORS[code](details) from None


class Attempts(Deadline):
    """How to make one look-up: with how many calls at once, and for how long.

    A cheap look-up with no prompt answer has probably met a frozen replica. So its first tries,
    the probes, have short deadlines, and from the second on it is hedged: several copies are sent
    together, which mostly reach different replicas, and the first to end decides. A costly look-up
    may merely be slow, so it gets one call with the whole time-out.
    """

    def __init__(self, settings: Settings, lookup: Lookup[Any], reached_before: bool) -> None:
        super().__init__(settings.address, settings.timeout, lookup.puzzles[0])
        self.copies = 1
        if _is_large(lookup.request):
            self._probes = 2
            self._probe_seconds = settings.timeout / 4
            self._hedged_copies = 1
        else:
            self._probes = _PROBES
            self._probe_seconds = _PROBE_SECONDS
            # Even one address gets two copies, since a name may stand for several replicas.
            self._hedged_copies = max(2, settings.address.count(",") + 1)
        may_search_long = any(_may_search_long(puzzle) for puzzle in lookup.puzzles)
        if may_search_long or lookup.cost > CHEAP:
            self._probes = 0
        self._most_seconds = math.inf if reached_before else FIRST_CONTACT_SECONDS
        if not may_search_long:  # A server that is searching is silent, yet well.
            self.shorten(self._most_seconds)

    @property
    def timeout(self) -> float:
        if self._probes:
            return min(self.remaining, self._probe_seconds)
        return self.remaining

    def delay_after_error(self, error: grpc.RpcError) -> float:
        failure = failure_of(error)
        if failure.code is not _Code.DEADLINE_EXCEEDED:
            self.shorten(self._most_seconds)
        if failure.code is _Code.RESOURCE_EXHAUSTED:  # Copies would make the server busier.
            self._probes = 0
            self.copies = 1
        elif failure.code is _Code.DEADLINE_EXCEEDED and self._probes:
            self._probes -= 1
            self.copies = self._hedged_copies
        return self.delay_after(failure)


def _is_large(request: Request) -> bool:
    is_packed = isinstance(request, pb.BatchGetColumnsRequest)
    return is_packed and request.ByteSize() > _MOST_HEDGED_BYTES


def _may_search_long(puzzle: Puzzle) -> bool:
    if not puzzle.is_searched:
        return False
    return _SHORT_SEARCH < search_steps(puzzle.moving_disks, puzzle.pegs) <= MAX_SEARCH_STEPS

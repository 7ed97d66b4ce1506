"""The tries that one look-up gets. No I/O, so both clients share it."""

import math
from typing import Any

import grpc

from hanoi_api.costs import CHEAP, price_of
from hanoi_client.remote import Lookup
from hanoi_client.retry import FIRST_CONTACT_SECONDS, Deadline, failure_of
from hanoi_client.settings import Settings

_PROBE_SECONDS, _PROBES = 1.0, 3
_MOST_HEDGED_BYTES = 32 << 10  # of packed numbers: copies of more would only clog a slow link


class Attempts:
    """How to make one look-up: with how many calls at once, and for how long.

    A cheap look-up with no prompt answer has probably met a frozen replica. So its first tries
    have short deadlines, and from the second on it is hedged: several copies are sent together,
    which mostly reach different replicas, and the first to end decides. A costly look-up may
    merely be slow, so it gets one call with the whole time-out.
    """

    def __init__(self, settings: Settings, lookup: Lookup[Any], reached_before: bool) -> None:
        self.copies = 1
        if len(getattr(lookup.request, "numbers", ())) <= _MOST_HEDGED_BYTES:
            self._probes, self._probe_seconds = _PROBES, _PROBE_SECONDS
            self._hedge = max(2, settings.address.count(",") + 1)  # one name may stand for several
        else:
            self._probes, self._probe_seconds, self._hedge = 2, settings.timeout / 4, 1
        if price_of(lookup.request).cost > CHEAP or lookup.may_search_long:
            self._probes = 0
        self._deadline = Deadline(settings, settings.timeout, lookup.puzzle)
        self._most_seconds = math.inf if reached_before else FIRST_CONTACT_SECONDS
        if not lookup.may_search_long:  # a server that is searching is silent, yet well
            self._deadline.shorten(self._most_seconds)

    @property
    def timeout(self) -> float:
        return min(self._deadline.remaining, self._probe_seconds if self._probes else math.inf)

    def delay_after(self, error: grpc.RpcError) -> float:
        if error.code() is not grpc.StatusCode.DEADLINE_EXCEEDED:
            self._deadline.shorten(self._most_seconds)
        if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:  # busy: copies would add to it
            self._probes, self.copies = 0, 1
        elif error.code() is grpc.StatusCode.DEADLINE_EXCEEDED and self._probes:
            self._probes, self.copies = self._probes - 1, self._hedge
        return self._deadline.delay_after(failure_of(error))

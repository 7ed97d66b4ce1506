"""Calls that tests make through the generated stub."""

from contextlib import suppress

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from hanoi_api.limits import MAX_BATCH
from hanoi_api.messages import decode_puzzle
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceServicer
from hanoi_core.local import LocalSolution
from hanoi_server import service

ONE_MOVE = pb.GetMoveRequest(puzzle={"disks": 3}, number="4")
# The first moves lie deepest in the tree.
COSTLY = pb.BatchGetMovesRequest(
    puzzle={"disks": 10_000, "pegs": 4}, numbers=map(str, range(1, 1025))
)
ENDLESS = pb.StreamBlocksRequest(puzzle={"disks": 64})
SHORT = pb.StreamBlocksRequest(puzzle={"disks": 3})
Health = health_pb2.HealthCheckResponse


def health(channel, service=""):
    request = health_pb2.HealthCheckRequest(service=service)
    return health_pb2_grpc.HealthStub(channel).Check(request, timeout=5).status


def opened(stub):
    stream = stub.StreamBlocks(ENDLESS)
    next(stream)
    return stream


def code_of(stream):
    with suppress(grpc.RpcError):
        for _ in zip(range(10_000), stream, strict=False):
            pass
    return stream.code()


def solution_of(request):
    return LocalSolution(decode_puzzle(request.puzzle))


class Solving(HanoiServiceServicer):
    """The base of a stand-in server, which answers `GetSolution` rightly."""

    def GetSolution(self, request, context):
        return service.get_solution(request, solution_of(request))

    def answer(self, batch, request):
        return batch(request, solution_of(request), service.Allowance(MAX_BATCH, lambda: None, 0))

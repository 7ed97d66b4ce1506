"""The table of RPCs. A row gives the RPC's kind, its two messages, and its answer's function."""

from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_server import service
from hanoi_server.handlers import Batch, CountMoves, Handler, Single, Stream

RPCS: dict[str, Handler] = {
    "GetSolution": Single(pb.GetSolutionRequest, pb.GetSolutionResponse, service.get_solution),
    "GetMove": Single(pb.GetMoveRequest, pb.GetMoveResponse, service.get_move),
    "GetPosition": Single(pb.GetPositionRequest, pb.GetPositionResponse, service.get_position),
    "LocatePosition": Single(
        pb.LocatePositionRequest, pb.LocatePositionResponse, service.locate_position
    ),
    "BatchGetMoves": Batch(
        pb.BatchGetMovesRequest, pb.BatchGetMovesResponse, service.batch_get_moves
    ),
    "BatchGetColumns": Batch(
        pb.BatchGetColumnsRequest, pb.BatchGetColumnsResponse, service.batch_get_columns
    ),
    "BatchGetPlacements": Batch(
        pb.BatchGetPlacementsRequest, pb.BatchGetPlacementsResponse, service.batch_get_placements
    ),
    "BatchGetBestMoves": Batch(
        pb.BatchGetBestMovesRequest, pb.BatchGetBestMovesResponse, service.batch_get_best_moves
    ),
    "CountMoves": CountMoves(pb.CountMovesRequest, pb.CountMovesResponse),
    "StreamMoves": Stream(pb.StreamMovesRequest, pb.StreamMovesResponse, service.stream_moves),
    "StreamBlocks": Stream(pb.StreamBlocksRequest, pb.StreamBlocksResponse, service.stream_blocks),
    "StreamSteps": Stream(pb.StreamStepsRequest, pb.StreamStepsResponse, service.stream_steps),
}

"""The table of RPCs, against the .proto file."""

from hanoi_server.grpc_server import SERVICE
from hanoi_server.handlers import Stream
from hanoi_server.rpcs import RPCS


def test_each_rpc_has_a_row_with_its_own_messages():
    rows = {
        name: (rpc.request_type.DESCRIPTOR, rpc.response_type.DESCRIPTOR, isinstance(rpc, Stream))
        for name, rpc in RPCS.items()
    }
    assert rows == {
        method.name: (method.input_type, method.output_type, method.server_streaming)
        for method in SERVICE.methods
    }

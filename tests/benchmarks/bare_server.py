"""What grpcio alone can do: default settings, no protobuf, ready-made messages."""

from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import grpc

MESSAGE = b"\x13" * (256 << 10)

if __name__ == "__main__":
    methods = {
        "Repeat": grpc.unary_stream_rpc_method_handler(lambda n, _: repeat(MESSAGE, int(n))),
        "Empty": grpc.unary_unary_rpc_method_handler(lambda *_: b""),
    }
    handler = grpc.method_handlers_generic_handler("Bare", methods)
    server = grpc.server(ThreadPoolExecutor(2), [handler])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(f"127.0.0.1:{port}", flush=True)
    server.wait_for_termination(900)

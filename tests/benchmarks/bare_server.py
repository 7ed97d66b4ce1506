"""What grpcio alone can do: default settings, no protobuf, one ready-made message."""

from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import grpc

MESSAGE = b"\x13" * (256 << 10)

if __name__ == "__main__":
    method = grpc.unary_stream_rpc_method_handler(lambda count, _: repeat(MESSAGE, int(count)))
    handler = grpc.method_handlers_generic_handler("Bare", {"Repeat": method})
    server = grpc.server(ThreadPoolExecutor(2), [handler])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(f"127.0.0.1:{port}", flush=True)
    server.wait_for_termination(900)

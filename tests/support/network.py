"""Certificates, nginx and stand-in servers."""

import os
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import trustme
from google.rpc import error_details_pb2
from grpc_status import rpc_status

from hanoi_api.v1 import hanoi_pb2_grpc
from tests.support.processes import ROOT, free_port, tool, wait_until


class Authority:
    def __init__(self, folder):
        folder.mkdir()
        self._ca, self._folder, self.path = trustme.CA(), folder, folder / "ca.pem"
        self._ca.cert_pem.write_to_path(self.path)

    def issue(self, *names, **dates):
        """The paths of a certificate and its key."""
        leaf = self._ca.issue_cert(*names, **dates)
        certificate, key = self._folder / f"{names[0]}.pem", self._folder / f"{names[0]}.key"
        leaf.cert_chain_pems[0].write_to_path(certificate)
        leaf.private_key_pem.write_to_path(key)
        return certificate, key

    def server_flags(self, *names):
        certificate, key = self.issue(*(names or ("127.0.0.1", "localhost")))
        return "--tls-cert", certificate, "--tls-key", key


@contextmanager
def nginx(folder, replicas, http=False, edit=str):
    """The shipped configuration, on other ports. Gives the address of its gRPC or its HTTP side."""
    site = edit((ROOT / "server/deploy/nginx.conf").read_text())
    site = site.replace("/var/cache", str(folder))
    used, unused = (8080, 50050) if http else (50050, 8080)
    port = free_port()
    addresses = [f"127.0.0.1:{port}", *(getattr(one, "address", one) for one in replicas)]
    ours = dict(enumerate(addresses, used))
    # The other side listens on a socket file, and is never asked anything.
    ours |= {unused + place: f"unix:{folder}/{place}" for place in range(3)}
    site = re.sub(r"127\.0\.0\.1:(\d+)", lambda shipped: ours[int(shipped[1])], site)
    user = "user root;" if os.geteuid() == 0 else ""  # or its cache belongs to nobody
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; {user} pid {folder}/pid; events {{}}"
        f"http {{ access_log off; {scratch}\n{site} }}"
    )
    command = [tool("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: _accepts(port))
            yield addresses[0]
        finally:
            process.kill()


def _accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def stand_in(servicer):
    """A real gRPC server in this process, for answers that ours would never give."""
    server = grpc.server(ThreadPoolExecutor(4))
    hanoi_pb2_grpc.add_HanoiServiceServicer_to_server(servicer, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(None)


def error_info(call):
    info = error_details_pb2.ErrorInfo()
    assert rpc_status.from_call(call).details[0].Unpack(info)
    return info

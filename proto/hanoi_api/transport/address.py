"""Reads, writes and resolves an address of the form HOST:PORT."""

import ipaddress
import re
import socket
from typing import NamedTuple

from hanoi_core import InvalidInputError
from hanoi_support.words import brief

DEFAULT_ADDRESS = "127.0.0.1:50051"
_ADDRESS = re.compile(
    r"(?:\[(?P<ipv6>[0-9a-fA-F:.]+)\]|(?P<host>[\w.-]{1,253})):(?P<port>[0-9]{1,5})", re.ASCII
)


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if self.is_ipv6 else f"{self.host}:{self.port}"

    @property
    def is_ipv6(self) -> bool:
        return ":" in self.host

    @property
    def family(self) -> socket.AddressFamily:
        return socket.AF_INET6 if self.is_ipv6 else socket.AF_INET

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host.lower() == "localhost"

    def resolve(self) -> list["Address"]:
        """Returns the host's numeric addresses. Raises OSError if it has none."""
        try:
            found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        except UnicodeError:
            raise OSError(f"{brief(self.host)} is not a host name") from None
        hosts = dict.fromkeys(str(socket_address[0]) for *_, socket_address in found)
        return [Address(host, self.port) for host in hosts]


def parse_address(text: str) -> Address:
    match = _ADDRESS.fullmatch(text.strip())
    if not match or int(match["port"]) > 65_535:
        raise InvalidInputError(
            f"{brief(text)} is not an address: write HOST:PORT, such as 127.0.0.1:50051 or "
            "[::1]:50051, with a port up to 65535"
        )
    return Address(match["ipv6"] or match["host"], int(match["port"]))

"""Output for machines never changes: scripts parse it, and downloads resume by its ETag."""

import zlib

import pytest

from tests.support.processes import hanoi
from tests.support.web import get

pytestmark = pytest.mark.slow

# The CRC-32 of what each command prints.
COMMANDS = {
    "info 64 --json": 0xF739C0D6,
    "info 0 --json": 0x3784DD95,
    "info 30 --pegs 5 --target B --json": 0x11D6C2A8,
    "move 64 1 2^53+1 last --format csv": 0x124F5500,
    "move 64 1 2^53+1 last --format jsonl": 0x715C5365,
    "move 64 1 2^53+1 last --format pairs": 0x3D371192,
    "move 64 1 2^53+1 last --format packed": 0xFC2DA81F,
    "moves 64 --first 2^63-1500 --count 3000 --format csv": 0x15466782,
    "moves 64 --first 2^63-1500 --count 3000 --format jsonl": 0xFE91642E,
    "moves 64 --first 2^63-1500 --count 3000 --format pairs": 0xB5C981F2,
    "moves 64 --first 2^63-1500 --count 3000 --format packed": 0xDE4A8CEF,
    "moves 10000 --first 2^9999-3 --count 7 --levels --format csv": 0xAE915224,
    "moves 10000 --first 2^9999-3 --count 7 --levels --format jsonl": 0x6CE1E66C,
    "moves 40 --pegs 12 --format csv": 0x21042D84,
    "moves 40 --pegs 12 --format jsonl": 0x578DBB49,
    "moves 40 --pegs 12 --format pairs": 0x7F137FBA,
    "moves 40 --pegs 12 --format packed": 0xC9D247D8,
    "moves 11 --levels --format csv": 0x8547F3B3,
    "moves 30 --pegs 4 --shard 2/3 --levels --format jsonl": 0xB35A10E3,
    "moves 3 --start 3//2,1 --goal 2,1//3 --format csv": 0x834B722E,
    "moves 3 --first last+1 --format csv": 0xBFB98744,
    "position 64 2^62+5 --json": 0x63AF93AB,
    "position 20 77 --pegs 4 --json": 0xC09E4AA6,
}
# The ETag of each download, and the CRC-32 of its body.
DOWNLOADS = {
    "moves?format=packed&rules=cyclic&pegs=3&first=5&disks=9&target=B": (
        '"ad4510e1c63eeba35d247aad425c91f9"',
        0x79DC7946,
    ),
    "moves?disks=9&format=csv&levels=1&count=0x20": (
        '"8a126c6bb57cee8b1b96635a5957c5fd"',
        0x8F8FE8FE,
    ),
    "moves?disks=3&start=3//2,1&goal=/3,2,1/&levels=0&last=last": (
        '"80a9a4cdb08a3882a3a5cf98f2e6666e"',
        0x82F00563,
    ),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_commands(command):
    done = hanoi(*command.split(), text=False)
    assert (done.returncode, zlib.crc32(done.stdout)) == (0, COMMANDS[command])


@pytest.mark.parametrize("path", DOWNLOADS)
def test_downloads(server, path):
    response = get(server.http_address, f"/v1/{path}")
    assert (response.headers["ETag"], zlib.crc32(response.body)) == DOWNLOADS[path]

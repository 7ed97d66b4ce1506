"""Other people's clients, each the real one."""

import json
import os
import re
import subprocess

import pytest

from tests.support.oracles import descend, recursive
from tests.support.processes import ROOT, tool
from tests.support.web import WITH_HTTP

pytestmark = pytest.mark.slow
READERS, FSSPEC = re.findall(r"(?ms)^```python\n(.*?)^```", (ROOT / "docs/http.md").read_text())
CSV = "".join(
    ["number,disk,source,target\n"]
    + [f"{k},{disk},{a},{b}\n" for k, (disk, a, b) in enumerate(recursive(12), 1)]
).encode()


@pytest.fixture
def run_in(site, tmp_path):
    """Runs a command in one of the environments that .ci/tools makes. Gives what it printed."""

    def run(environment, *command):
        folder = ROOT / ".tools" / environment / "bin"
        if not folder.exists():
            pytest.skip(f".tools/{environment} is missing: run .ci/tools")
        done = subprocess.run(
            [part.replace("127.0.0.1:8000", site) for part in command],
            cwd=tmp_path,
            env={**os.environ, "PATH": str(folder)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize(("disks", "first"), [(64, "2^63-5"), (65, "2^64-5")])
def test_the_documented_calls_read_every_number_exactly(run_in, disks, first):
    code = READERS.replace("disks=64&first=2^63", f"disks={disks}&first={first}")
    first = 2 ** (disks - 1) - 5
    code += f"""
columns = [
    in_polars["number"].to_list(),
    in_pandas["number"].tolist(),
    polars.scan_parquet(url).collect()["number"].to_list(),
    polars.read_ipc_stream(url.replace("parquet", "arrow"))["number"].to_list(),
]
print([list(map(int, column)) == list(range({first}, {first} + 2_000_000)) for column in columns])
print(in_polars.row(-1)[1:])
"""
    last_move = tuple(descend(disks, first + 1_999_999))
    assert run_in("readers", "python", "-c", code) == f"{[True] * 4}\n{last_move}\n"


def test_fsspec_opens_a_whole_solution(run_in):
    _, source, target = descend(63, 2**62)
    printed = run_in("readers", "python", "-c", FSSPEC + "print(file.size, middle.hex())")
    assert printed == f"{2**63 - 1} {source}{target}\n"


def test_polars_reads_from_a_server_that_gzips(run_in, start_server):
    url = f"http://{start_server(*WITH_HTTP, '--gzip').http_address}/v1/moves?disks=12"
    code = f"""import polars
print(polars.scan_csv("{url}&format=csv").collect().write_csv(), end="")
print(polars.read_ndjson("{url}").write_csv(), end="")"""
    assert run_in("readers", "python", "-c", code).encode() == 2 * CSV


def test_a_generated_client_gets_typed_answers_and_errors(run_in):
    generate = "openapi-python-client generate --meta none --output-path made --fail-on-warning"
    run_in("openapi", *generate.split(), "--url", "http://127.0.0.1:8000/v1/openapi.json")
    code = """
import json
from made import Client
from made.api.default import info, locate, move, moves, position
from made.models import MovesFormat as Format

asking = {"client": Client("http://127.0.0.1:8000"), "disks": "2"}
answers = [
    info.sync(**asking, rules="cyclic"),
    info.sync(**asking, target="A"),
    move.sync(**asking, number="2"),
    position.sync(**asking, after="1"),
    locate.sync(**asking, position="/2,1/"),
    problem := move.sync(**asking, number="4"),
]
assert not any(answer.additional_properties for answer in answers)  # every field is described
print(json.dumps([
    answers[0].total_moves, answers[0].first_move.disk, answers[1].first_move, answers[2].number,
    answers[3].position, answers[4].after, answers[4].moves_to_goal,
    answers[4].best_move.target, problem.parameter,
    moves.sync(**asking, format_=Format.PACKED).payload.read().hex(),
]))
"""
    answers = json.loads(run_in("openapi", "python", "-c", code))
    assert answers == ["7", 1, None, "2", [[2], [1], []], None, "3", 1, "number", "121323"]


def test_curl_resumes_a_download(site, tmp_path):
    (tmp_path / "moves").write_bytes(CSV[:20_000])
    url = f"{site}/v1/moves?disks=12&format=csv"
    subprocess.run([tool("curl"), "-sfC-", "-o", tmp_path / "moves", url], check=True)
    assert (tmp_path / "moves").read_bytes() == CSV


def test_curl_unzips(start_server):
    url = f"{start_server(*WITH_HTTP, '--gzip').http_address}/v1/moves?disks=12&format=csv"
    command = [tool("curl"), "-sf", "--noproxy", "*", "--compressed", url]
    done = subprocess.run([*command, "-w", "%{stderr}%{size_download}"], capture_output=True)
    assert done.stdout == CSV
    assert int(done.stderr) < len(CSV) / 2


def test_schemathesis_finds_nothing_that_the_description_leaves_out(site, tmp_path):
    command = [
        *(tool("schemathesis"), "run", f"http://{site}/v1/openapi.json", "--seed=1"),
        *("--max-examples=15", "--request-timeout=30", "--generation-database=none"),
        # No schema can say which strings are puzzles, so some that fit it are rightly refused.
        "--exclude-checks=positive_data_acceptance",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Tested: 6" in done.stdout

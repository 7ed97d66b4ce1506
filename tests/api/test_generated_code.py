import subprocess

import pytest

from tests.support.processes import ROOT


@pytest.mark.slow
def test_generated_code_is_not_stale(tmp_path):
    subprocess.run(["make", "-s", "proto", f"PROTO_OUT={tmp_path}"], cwd=ROOT, check=True)

    def generated(folder):
        return {path.name: path.read_text() for path in folder.glob("hanoi_api/v1/*_pb2*")}

    assert len(generated(tmp_path)) == 8
    assert generated(ROOT / "proto") == generated(tmp_path), "run `make proto`"

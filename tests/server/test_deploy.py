import re

import kubernetes_validate
import pytest
import yaml

from hanoi_client import Client
from hanoi_core import InvalidInputError
from hanoi_server.main import main
from hanoi_server.options import Options
from tests.support.processes import ROOT
from tests.support.web import WITH_HTTP

DOCKERFILE = (ROOT / "server/deploy/Dockerfile").read_text()
MANIFEST = list(yaml.safe_load_all((ROOT / "server/deploy/kubernetes.yaml").read_text()))
POD = MANIFEST[0]["spec"]["template"]["spec"]
CONTAINER = POD["containers"][0]
IMAGE_ENV = dict(re.findall(r"^ENV (\w+)=(\S+)$", DOCKERFILE, re.MULTILINE))
POD_ENV = IMAGE_ENV | {variable["name"]: variable["value"] for variable in CONTAINER["env"]}


def options_from(variables, monkeypatch):
    """What the server makes of these, short of listening beyond loopback."""
    assert set(variables) <= {option.envvar for option in main.params}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings = main.make_context("hanoi-server", []).params
    del settings["log_format"]
    return Options(**settings)


def test_the_manifest_fits_the_kubernetes_schema():
    for document in MANIFEST:
        kubernetes_validate.validate(document, "1.33", strict=True)
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate({**MANIFEST[0], "speck": {}}, "1.33", strict=True)


def test_the_server_accepts_the_settings_of_the_pod(start_server, monkeypatch):
    server = start_server(*WITH_HTTP, env=POD_ENV)  # its flags put every address on loopback
    with Client(server.address) as client:
        assert client.solve(3).total_moves == 7
    options = options_from(POD_ENV, monkeypatch)
    assert CONTAINER["readinessProbe"]["grpc"]["port"] == options.listen.port
    assert CONTAINER["livenessProbe"]["grpc"]["port"] == options.listen.port
    assert all(
        CONTAINER[probe]["timeoutSeconds"] > 1 for probe in ("readinessProbe", "livenessProbe")
    )
    _, pause = CONTAINER["lifecycle"]["preStop"]["exec"]["command"]
    assert int(pause) + options.grace < POD["terminationGracePeriodSeconds"]


def test_the_image_and_the_services_expose_grpc_and_http(monkeypatch):
    image = options_from(IMAGE_ENV | {"HANOI_SERVER_PLAINTEXT": "true"}, monkeypatch)
    assert f"EXPOSE {image.listen.port} {image.http_listen.port}\n" in DOCKERFILE
    pod = options_from(POD_ENV, monkeypatch)
    ports = {port["name"]: port["containerPort"] for port in CONTAINER["ports"]}
    served = [
        ports[port["targetPort"]] for service in MANIFEST[1:] for port in service["spec"]["ports"]
    ]
    assert served == [pod.listen.port, pod.http_listen.port]


def test_the_image_is_not_root_and_is_not_plaintext_by_default(monkeypatch):
    assert re.search(r"^USER [1-9]", DOCKERFILE, re.MULTILINE)
    for line in re.findall(r"^COPY (.*) \S+$", DOCKERFILE, re.MULTILINE):
        assert all((ROOT / name).exists() for name in line.split())
    with pytest.raises(InvalidInputError, match="--plaintext"):
        options_from(IMAGE_ENV, monkeypatch)

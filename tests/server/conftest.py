import grpc
import pytest

from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub


@pytest.fixture
def stub(server):
    with grpc.insecure_channel(server.address) as channel:
        yield HanoiServiceStub(channel)

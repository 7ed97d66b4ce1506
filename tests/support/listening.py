"""A real `hanoi robot run --listen`, and a controller that a test plays by hand."""

import subprocess
from contextlib import ExitStack, suppress
from queue import SimpleQueue

import grpc

from hanoi_api.v1 import controller_pb2 as pb
from tests.support.processes import HANOI, hanoi_json

METHOD = "/hanoi_api.v1.ControllerService/Control"


def position(stacks):
    return {"stacks": [{"disks": stack} for stack in stacks]}


def stacks_of(message):
    return tuple(tuple(stack.disks) for stack in message.stacks)


class Controller:
    def __init__(self, channel):
        self.channel, self._reports, self.steps = channel, SimpleQueue(), []
        control = channel.stream_stream(METHOD, None, pb.ControlResponse.FromString)
        self.call = control(iter(self._reports.get, None), timeout=60)

    def say(self, **report):
        self.send(pb.ControlRequest(**report).SerializeToString())

    def send(self, data):
        """None closes this side of the call."""
        self._reports.put(data)

    def step(self):
        order = next(self.call)
        assert order.HasField("step"), order
        self.steps.append(order.step)
        return order.step

    def ending(self):
        """Returns the call's status and `hanoi-state`, which must come with no further order."""
        with suppress(grpc.RpcError):
            assert next(self.call, None) is None
        return self.call.code(), dict(self.call.trailing_metadata() or ()).get("hanoi-state")

    def obey(self, count):
        for _ in range(count):
            self.say(done={"number": self.step().move.number})

    def stop(self):
        """Answers the `stop` that must come next, and gives its reason."""
        order = next(self.call)
        assert order.HasField("stop"), order
        self.say(stopped={})
        return order.stop.reason

    @property
    def moves(self):
        return [(step.move.disk, step.move.source, step.move.target) for step in self.steps]


class Listening(ExitStack):
    """Runs of one journal, one after another."""

    def __init__(self, folder):
        super().__init__()
        self.journal = folder / "run.db"

    def spawn(self, *command, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = self.enter_context(subprocess.Popen(list(map(str, command)), **pipes, **options))
        self.callback(process.kill)
        return process

    def start(self, *flags, disks=3):
        command = ("robot", "run", disks, "--journal", self.journal, "--listen", "127.0.0.1:0")
        self.runner = self.spawn(HANOI, *command, *flags)
        line = self.runner.stdout.readline()
        assert line.startswith("listening on "), self.runner.stderr.read()
        self.address = line.split()[-1]
        return self.address

    def dial(self, credentials=None, more_options=()):
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
        options += more_options
        if credentials:
            channel = grpc.secure_channel(self.address, credentials, options)
        else:
            channel = grpc.insecure_channel(self.address, options)
        controller = Controller(self.enter_context(channel))
        self.callback(controller.send, None)
        return controller

    def ready(self, *flags, **options):
        self.start(*flags, **options)
        controller = self.dial()
        controller.say(ready={})
        return controller

    def seeing(self, board):
        """Returns a new controller, which has said that it is ready and sees that board."""
        controller = self.dial()
        controller.say(ready={"position": position(board)})
        return controller

    def await_remark(self, words):
        assert any(words in line for line in self.runner.stderr), words

    def end(self, code):
        """Waits for the runner to exit with that code, and gives its stderr."""
        said = self.runner.communicate(timeout=60)[1]
        assert (self.runner.returncode, "Traceback" in said) == (code, False), said
        return said

    @property
    def status(self):
        return hanoi_json("robot", "status", "--journal", self.journal)

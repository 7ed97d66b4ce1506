"""A program on a pseudo-terminal."""

import fcntl
import os
import select
import struct
import subprocess
import termios
import time

from tests.support.processes import HANOI


class Terminal:
    def __init__(self, *arguments, stdout=None, env=None):
        self._master, self._slave = os.openpty()
        fcntl.ioctl(self._slave, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        self.settings_before = self.settings
        self.output = ""
        self._seen = 0
        self.process = subprocess.Popen(
            [HANOI, *map(str, arguments)],
            stdin=self._slave,
            stdout=stdout or self._slave,
            stderr=self._slave,
            env={**os.environ, "TERM": "xterm-256color", **(env or {})},
        )

    @property
    def settings(self):
        return termios.tcgetattr(self._slave)

    def type(self, keys):
        os.write(self._master, keys.encode())

    def expect(self, text):
        deadline = time.monotonic() + 20
        while text not in self.output[self._seen :]:
            assert time.monotonic() < deadline, f"{text!r} is not in {self.output[-2000:]!r}"
            self._read()
        self._seen = self.output.index(text, self._seen) + len(text)

    def finish(self):
        while self._read() or self.process.poll() is None:
            pass
        while self._read():
            pass
        return self.process.returncode

    def _read(self):
        ready, _, _ = select.select([self._master], [], [], 0.05)
        if ready:
            self.output += os.read(self._master, 65536).decode(errors="replace")
        return bool(ready)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)

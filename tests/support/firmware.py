"""A scripted Grbl or Marlin on a pseudo-terminal.

Its words follow doc/markdown/interface.md in Grbl's repository and language.h in Marlin's.
Motion is queued, and reaches the machine only when a command waits for it.
"""

import os
import select
import threading
import time
import tty

from tests.support.machine import Machine

BANNERS = {
    "grbl": "\r\nGrbl 1.1h ['$' for help]\r\n[MSG:'$H'|'$X' to unlock]\r\n",
    "marlin": "start\nMarlin 2.1.2\necho: Free Memory: 2500  PlannerBufferBytes: 1232\n",
}


class Firmware:
    """At the `at`-th grip it says `says` instead; None unplugs it."""

    def __init__(self, dialect, stacks, at=0, says="", banner=None):
        self.received, self.queued, self.machine, self.faults = [], [], Machine(stacks), []
        self._dialect, self._at, self._says, self._banner = dialect, at, says, banner
        self._master, slave = os.openpty()
        tty.setraw(slave)
        self.port = os.ttyname(slave)
        os.close(slave)
        self._homed, self._done = False, threading.Event()
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()
        assert not self.faults

    def _serve(self):
        poll = select.poll()
        poll.register(self._master, select.POLLIN)
        try:
            while any(event & select.POLLHUP for _, event in poll.poll(0)):
                if self._done.wait(0.01):
                    return
            time.sleep(0.5)  # the bootloader, which loses whatever it is sent
            assert not poll.poll(0)
            self._say(BANNERS[self._dialect] if self._banner is None else self._banner)
            while self._answer(os.read(self._master, 4096).decode()):
                pass
        except OSError:  # the runner has closed the port
            pass
        except AssertionError as fault:
            self.faults.append(fault)
        finally:
            os.close(self._master)

    def _answer(self, data):
        if data == "\x18":
            self._say(BANNERS["grbl"])
            return True
        assert data.endswith("\n"), data
        assert not set(data[:-1]) & set("\n\r!?~;"), f"not one plain line: {data!r}"
        self.received.append(line := data.strip())
        if line == "M8" and self.received.count("M8") == self._at:
            self._say(self._says or "")
            return self._says is not None
        self._say(self._obey(line).replace("\n", "\r\n" if self._dialect == "grbl" else "\n"))
        return True

    def _obey(self, line):
        code = line.split()[0]
        self._homed |= code == ("$H" if self._dialect == "grbl" else "G28")
        if self._dialect == "grbl" and (not self._homed or code == "M400"):
            return "error:20\n" if self._homed else "error:9\n"
        if self._dialect == "marlin" and code in ("$H", "G94"):
            return f'echo:Unknown command: "{line}"\nok\n'
        if code == "G1":
            assert self._homed
            self.queued.append(line)
        elif code in ("G4", "M400"):
            while self.queued:
                self.machine.obey(self.queued.pop(0))
        else:
            self.machine.obey(line)
        return "echo:busy: processing\nok\n" if code == "M400" else "ok\n"

    def _say(self, text):
        os.write(self._master, text.encode())

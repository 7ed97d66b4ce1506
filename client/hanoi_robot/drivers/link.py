"""A serial port, or whatever one of pyserial's URLs names."""

import re

import serial

from hanoi_robot.driver import DriverError, RefusedError
from hanoi_robot.drivers.lines import LineReader
from hanoi_support.words import brief

BOOT_SECONDS = 4.0
QUIET_SECONDS = 0.3
_LONGEST_LINE = 4_096
_READ_SECONDS = 0.05  # It is fixed, since pyserial sets the port up again when it changes.


class Link(LineReader):
    def __init__(self, name: str, baud: int, timeout: float) -> None:
        super().__init__(self._read_port, _LONGEST_LINE)
        self._name = name
        self.baud = baud
        # pyserial refuses a time-out for writes over RFC 2217.
        self._write_timeout = None if name.lower().startswith("rfc2217://") else timeout
        self._port = serial.Serial()  # This closed port stands in until `open` replaces it.

    def open(self, banner: re.Pattern[str]) -> list[str]:
        """Returns what the board says as it starts: the lines up to its banner, and just after."""
        try:
            self._port = serial.serial_for_url(
                self._name,
                self.baud,
                timeout=_READ_SECONDS,
                write_timeout=self._write_timeout,
                exclusive=True,
            )
        except (OSError, ValueError, TypeError) as error:
            raise RefusedError(
                f"cannot open the serial port {brief(self._name, 200)}: {error}. "
                "Give a device, such as /dev/ttyUSB0, or a URL, such as socket://HOST:PORT"
            ) from None
        lines = []
        for line in self.listen(BOOT_SECONDS):
            lines.append(line)
            if banner.search(line):
                break
        return [*lines, *self.listen(BOOT_SECONDS, QUIET_SECONDS)]

    def write(self, text: str) -> None:
        try:
            self._port.write(text.encode())
        except OSError as error:
            raise DriverError(f"the serial port was unplugged or is stuck: {error}") from None

    def close(self) -> None:
        self._port.close()

    def _read_port(self, seconds: float) -> bytes:
        try:
            waiting = self._port.in_waiting
            if not waiting and not seconds:
                return b""
            return self._port.read(max(waiting, 1))
        except OSError:
            raise DriverError("the serial port was unplugged, or its connection lost") from None

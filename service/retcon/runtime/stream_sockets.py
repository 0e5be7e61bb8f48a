"""What event streams need of gunicorn, which takes every answer to be short."""

import signal
import socket
from collections.abc import Callable
from types import FrameType
from typing import Any

STALL_SECONDS = 10

# Left to itself, the kernel would buffer megabytes for each listener that has stopped reading.
_SEND_BUFFER_BYTES = 64 * 1024


def prepare_for_a_stream(worker: Any, request: Any) -> None:
    """Drop a listener that stalls, and leave no idle connection behind to hold up a shutdown."""
    if request.method == "GET" and request.path.endswith("/stream"):
        request.force_close()
        connection: socket.socket = request.unreader.sock
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        connection.settimeout(STALL_SECONDS)


def end_streams_on_sigterm(end: Callable[[], None]) -> None:
    """Call this in a worker, once gunicorn has set its own handler."""
    stop_working = signal.getsignal(signal.SIGTERM)

    def handle(number: int, frame: FrameType | None) -> None:
        if callable(stop_working):
            stop_working(number, frame)
        end()

    signal.signal(signal.SIGTERM, handle)

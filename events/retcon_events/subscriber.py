"""A process's one subscriber connection. Only its own thread touches it, and it outlasts any outage."""

import logging
import random
import time
from collections.abc import Callable
from typing import Any, Protocol

from redis import Redis, TimeoutError

from .cluster import primaries
from .outages import UNAVAILABLE

_log = logging.getLogger(__name__)

# How soon a quiet connection takes up a new channel, or ends. It delays no message on a live channel.
_GLANCE = 0.05
_LONGEST_PAUSE = 1.0


class Audience(Protocol):
    """Those for whom a subscriber works."""

    closed: bool

    def channels(self) -> set[bytes]:
        """All that are wanted now."""

    def changes(self) -> dict[bytes, bool]:
        """Whether each channel is wanted, of those that came or went since either method was last called."""

    def hear(self, channel: bytes, message: bytes | None) -> None:
        """None says that the channel is live from now on."""


def keep_subscribed(redis: Redis, audience: Audience) -> None:
    failures = 0

    def recovered() -> None:
        nonlocal failures
        failures = 0

    while not audience.closed:
        try:
            _subscribe(redis, audience, recovered)
        except Exception as error:  # Whatever it was, every listener of the process depends on this thread.
            if not failures:
                unexpected = not isinstance(error, UNAVAILABLE)
                _log.warning("Push is interrupted until the store is back: %s", error, exc_info=unexpected)
            failures += 1
            time.sleep(min(_LONGEST_PAUSE, _GLANCE * failures) * random.uniform(0.5, 1))


def _subscribe(redis: Redis, audience: Audience, recovered: Callable[[], None]) -> None:
    changes = dict.fromkeys(audience.channels(), True)
    # A cluster passes each message to all its nodes, so any will do. The connection is not the pool's, and not
    # redis-py's PubSub, because either would mend it in silence, and nobody would know that there had been a gap.
    pool = random.choice(primaries(redis)).connection_pool
    connection: Any = pool.connection_class(**pool.connection_kwargs)
    patience = connection.socket_timeout or 2.0
    try:
        connection.connect()
        heard, pinged = time.monotonic(), None
        while not audience.closed:
            _request(connection, changes)
            if connection.can_read(_GLANCE):
                if _pass_on(connection.read_response(push_request=True), audience):
                    recovered()
                heard, pinged = time.monotonic(), None
            elif pinged is None and time.monotonic() - heard > patience:
                # A server that hangs, or a route that is cut, looks just like a quiet one.
                connection.send_command("PING")
                pinged = time.monotonic()
            elif pinged is not None and time.monotonic() - pinged > patience:
                raise TimeoutError("The store did not answer a ping.")
            changes = audience.changes()
    finally:
        connection.disconnect()


def _request(connection: Any, changes: dict[bytes, bool]) -> None:
    for command, wanted in (("SUBSCRIBE", True), ("UNSUBSCRIBE", False)):
        if channels := [channel for channel in changes if changes[channel] == wanted]:
            connection.send_command(command, *channels)


def _pass_on(reply: Any, audience: Audience) -> bool:
    """Return whether the reply says that a channel has gone live."""
    match reply:
        case [b"message", channel, message]:
            audience.hear(channel, message)
        case [b"subscribe", channel, _]:
            audience.hear(channel, None)
            return True
    return False

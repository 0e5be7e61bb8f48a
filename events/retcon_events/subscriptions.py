"""Waking those who wait on a log. Entries never travel this way: a listener that is woken reads the stream.

Listen first, then read, then wait, and nothing falls between. A cluster can drop a message between its nodes without
a word, so read after a wait that timed out too.
"""

import os
import threading
from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace
from redis import Redis

from .layout import channel
from .subscriber import keep_subscribed

MAX_NOTICES = 32
MAX_NOTICE_BYTES = 16 * 1024
_NOTICE = b"notice:"


class News(Struct, frozen=True):
    """All that has happened since a listener last asked.

    `version` is the newest head that was announced, or 0. `missed` says that there may be more than this tells, of
    any kind, so whatever a notice would have said must be looked up. It comes after a lost connection, after more
    notices than are kept, and when a log's first listener in this process goes live.
    """

    version: int = 0
    notices: tuple[str, ...] = ()
    deleted: bool = False
    missed: bool = False
    closed: bool = False

    def then(self, later: "News") -> "News":
        notices = self.notices + later.notices
        missed = self.missed or later.missed or len(notices) > MAX_NOTICES
        return News(later.version or self.version, notices[:MAX_NOTICES], self.deleted or later.deleted, missed)


class Listener:
    """One reader's place on one log. Close it, or use it in a `with`."""

    __slots__ = ("_bell", "_channel", "_hub", "_interrupted", "_news", "_on_news")

    def __init__(self, hub: "_Hub", name: bytes, on_news: Callable[[], None] | None) -> None:
        self._hub, self._channel, self._on_news = hub, name, on_news
        self._news: News | None = None
        self._interrupted = False
        # Held while there is no news. Unlike an Event, a bare lock is safe to release from a signal handler.
        self._bell = threading.Lock()
        self._bell.acquire()

    def __enter__(self) -> "Listener":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait(self, timeout: float) -> News | None:
        """Return the news as soon as there is any, or None after `timeout` seconds."""
        if not self._is_over() and not self._bell.acquire(timeout=max(0, timeout)):
            return None
        with self._hub.lock:
            news, self._news = self._news, None
        return replace(news or News(), closed=True) if self._is_over() else news

    def close(self) -> None:
        self._hub.leave(self._channel, self)

    def interrupt(self) -> None:
        """Wake this listener alone with `closed`. It never blocks, so an event loop may call it."""
        self._interrupted = True
        self._ring()

    def _tell(self, news: News) -> None:
        if self._news is None:
            self._news = news
            self._ring()
            if self._on_news:
                self._on_news()
        else:
            self._news = self._news.then(news)

    def _is_over(self) -> bool:
        return self._interrupted or self._hub.closed

    def _ring(self) -> None:
        with suppress(RuntimeError):  # It has been rung already.
            self._bell.release()


class Subscriptions:
    """Any number of listeners on one connection, which the first of them opens. Make one for each process."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._hub = _Hub()
        self._started_in = 0

    def listen(self, log_id: str, on_news: Callable[[], None] | None = None) -> Listener:
        """Start listening. This neither waits for the store nor fails in an outage.

        For one thread that listens to many logs, `on_news` is called when `wait` has news. It must never block.
        """
        listener = self._hub.join(channel(log_id).encode(), on_news)
        with self._hub.lock:
            running, self._started_in = self._started_in == os.getpid(), os.getpid()
        if not running:
            threading.Thread(
                target=keep_subscribed, args=(self._redis, self._hub), name="subscriber", daemon=True
            ).start()
        return listener

    def notify(self, log_id: str, text: str) -> None:
        """Tell the log's listeners in every process. Store the fact first: one who was `missed` has to look it up."""
        if len(encoded := text.encode()) > MAX_NOTICE_BYTES:
            raise ValueError(f"A notice holds up to {MAX_NOTICE_BYTES} bytes.")
        self._redis.publish(channel(log_id), _NOTICE + encoded)

    def close(self) -> None:
        """Wake every listener, present and future, with `closed`. It never blocks, so a signal handler may call it."""
        self._hub.closed = True
        for listeners in list(self._hub.listeners.values()):
            for listener in list(listeners):
                listener._ring()


class _Hub:
    """Who listens on which channel. Nothing waits for anything while it holds the lock."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.closed = False
        self.listeners: dict[bytes, set[Listener]] = {}
        self._changes: dict[bytes, bool] = {}

    def join(self, name: bytes, on_news: Callable[[], None] | None) -> Listener:
        listener = Listener(self, name, on_news)
        with self.lock:
            if name not in self.listeners:
                self.listeners[name], self._changes[name] = set(), True
            self.listeners[name].add(listener)
        return listener

    def leave(self, name: bytes, listener: Listener) -> None:
        with self.lock:
            if listener in (listeners := self.listeners.get(name, set())):
                listeners.remove(listener)
                if not listeners:
                    del self.listeners[name]
                    self._changes[name] = False

    def channels(self) -> set[bytes]:
        with self.lock:
            self._changes = {}
            return set(self.listeners)

    def changes(self) -> dict[bytes, bool]:
        with self.lock:
            changes, self._changes = self._changes, {}
        return changes

    def hear(self, channel: bytes, message: bytes | None) -> None:
        news = _read(message)
        with self.lock:
            for listener in self.listeners.get(channel, ()):
                listener._tell(news)


def _read(message: bytes | None) -> News:
    if message == b"deleted":
        return News(deleted=True)
    if message and message.isdigit():
        return News(version=int(message))
    if message and message.startswith(_NOTICE):
        return News(notices=(message.removeprefix(_NOTICE).decode(errors="replace"),))
    return News(missed=True)

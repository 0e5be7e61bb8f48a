"""Faults for the tests' own servers."""

import socket
import threading
from contextlib import contextmanager, suppress
from select import select
from urllib.parse import urlsplit

import psutil


@contextmanager
def paused(redis):
    """Freeze a server: its connections stay open, and nothing answers."""
    process = psutil.Process(redis.info("server")["process_id"])
    process.suspend()
    try:
        yield
    finally:
        process.resume()


class Relay:
    """Stands between one client and a server. It can lose a reply, or go silent as a cut route does."""

    def __init__(self, url):
        self._server = "127.0.0.1", urlsplit(url).port
        self._door = socket.create_server(("127.0.0.1", 0))
        self.url = f"redis://127.0.0.1:{self._door.getsockname()[1]}"
        self.instead_of_next_reply = None
        self.that_holds = b""
        self._peers, self._silent, self._open = {}, set(), True
        self._replying = set()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._open = False
        self._thread.join()
        for each in self._door, *self._peers:
            each.close()

    def instead_of_reply(self, that_holds, action):
        self.that_holds, self.instead_of_next_reply = that_holds, action

    def silence(self):
        """Of the connections that are open now."""
        self._silent = set(self._peers)

    def _run(self):
        while self._open:
            for source in select([self._door, *self._peers], [], [], 0.05)[0]:
                if source is self._door:
                    client, server = source.accept()[0], socket.create_connection(self._server)
                    self._peers |= {client: server, server: client}
                    self._replying.add(server)
                elif source in self._peers and not self._pass_on(source):
                    del self._peers[other := self._peers.pop(source)]
                    source.close()
                    other.close()

    def _pass_on(self, source):
        with suppress(ConnectionError):
            data = source.recv(65536)
            if source in self._replying and self.instead_of_next_reply and self.that_holds in data:
                action, self.instead_of_next_reply = self.instead_of_next_reply, None
                action()
                return False
            if source not in self._silent:
                self._peers[source].sendall(data)
            return bool(data)
        return False

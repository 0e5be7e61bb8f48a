"""gunicorn with gevent workers. Nothing here may import the service before a worker has forked and been patched."""

import logging
import socket
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger

from retcon.settings import Settings, SettingsError

_OPTIONS = {
    "worker_class": "gevent",
    # Every open event stream is a connection.
    "worker_connections": 10_000,
    # Open streams hold a shutdown for all of this time. It covers the wait of a route for its job.
    "graceful_timeout": 5,
    # Longer than the idle time of common clients and proxies, so that they never write to a connection as we close it.
    "keepalive": 75,
    "control_socket_disable": True,
}


def serve_http(settings: Settings, listener: socket.socket, workers: int) -> None:
    """Run until a signal ends the process."""
    _Gunicorn(settings, bind=f"fd://{listener.detach()}", workers=workers, logger_class=_Log, **_OPTIONS).run()


class _Log(Logger):
    """Hands gunicorn's lines, which may quote a URL with its ticket, to our redacting handler alone."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.setLevel(logging.NOTSET)
        self.error_log.propagate = True


class _Gunicorn(BaseApplication):
    def __init__(self, settings: Settings, **options: Any) -> None:
        self._settings = settings
        self._options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from retcon.api import create_app
        from retcon.runtime.store_urls import check_store_urls
        from retcon.wiring import build

        try:
            check_store_urls(self._settings)
            return create_app(build(self._settings), self._settings)
        except SettingsError as error:
            logging.getLogger(__name__).error("%s", error)
            raise SystemExit(Arbiter.WORKER_BOOT_ERROR) from None

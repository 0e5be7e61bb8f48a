"""A stand-in for a chat bot: it keeps a channel's messages right through undo, redo and retcon, from webhooks.

RETCON_TOKEN=<the GM's token> python bot.py http://127.0.0.1:8000 <encounter> --port 9000
"""

import argparse
import json
import os
import signal
import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from standardwebhooks import Webhook, WebhookVerificationError

_LARGEST_DELIVERY = 16 * 1024 * 1024


class Channel:
    """One message for each ruling. Where this prints, a real bot calls its chat service."""

    def __init__(self) -> None:
        self._rulings: dict[int, dict[str, Any]] = {}  # By version. Undoing a retcon brings old ones back.
        self._messages: dict[str, str] = {}  # By origin, which a retcon keeps.
        self._cancelled: set[str] = set()
        self._batch_ends = 0

    def take(self, entry: dict[str, Any]) -> None:
        self._cancelled |= {
            self._rulings[each]["origin"] for each in entry.get("cancelled", ()) if each in self._rulings
        }
        if entry.get("kind") == "command":  # An entry that is hidden from this viewer has no kind.
            self._rulings[entry["version"]] = entry
        for version in (*entry.get("restored", ()), entry["version"]):
            if ruling := self._rulings.get(version):
                self._cancelled.discard(ruling["origin"])
                self._write(ruling["origin"], ruling["text"])
        # A retcon cancels all that it makes again, so only the end of its batch shows what is gone.
        if "batch" in entry:
            self._batch_ends = entry["batch"]["last"]
        if entry["version"] == self._batch_ends:
            self._strike()

    def _strike(self) -> None:
        for origin in sorted(self._cancelled):
            self._write(origin, f"~~{self._messages[origin]}~~")
        self._cancelled.clear()

    def _write(self, origin: str, text: str) -> None:
        if self._messages.get(origin) != text:
            print("edit" if origin in self._messages else "post", origin, text, flush=True)
            self._messages[origin] = text


class Bot(HTTPServer):
    """Deliveries come one at a time and in order, so one thread will do."""

    signer: Webhook

    def __init__(self, host: str, port: int) -> None:
        super().__init__((host, port), Receiver)
        self.channel, self.last_id = Channel(), ""


class Receiver(BaseHTTPRequestHandler):
    server: Bot
    timeout = 10

    def do_POST(self) -> None:
        try:
            size = int(self.headers.get("Content-Length", 0))
            # The signature is of these very bytes, so they are verified before they are parsed.
            body = self.rfile.read(size) if 0 <= size <= _LARGEST_DELIVERY else b""
            delivery = self.server.signer.verify(body, dict(self.headers))
        except (WebhookVerificationError, ValueError):
            self.send_error(401, "The signature does not hold")
            return
        # If our answer is lost, the same delivery comes again.
        if delivery["type"] == "entry" and self.headers["webhook-id"] != self.server.last_id:
            self.server.channel.take(delivery["data"])
        self.server.last_id = self.headers["webhook-id"]
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def call(method: str, url: str, body: Any = None) -> Any:
    headers = {"Authorization": f"Bearer {os.environ['RETCON_TOKEN']}", "Content-Type": "application/json"}
    try:
        with urlopen(Request(url, body and json.dumps(body).encode(), headers, method=method), timeout=30) as answer:
            return json.loads(answer.read() or "null")
    except HTTPError as refusal:
        sys.exit(f"{method} {url}: {refusal.code} {refusal.read().decode()}")
    except URLError as error:
        sys.exit(f"{method} {url}: {error.reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("service")
    parser.add_argument("encounter")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=9000)
    parser.add_argument("--url", help="where the service can reach this bot, if not at its host and port")
    given = parser.parse_args()
    if "RETCON_TOKEN" not in os.environ:
        parser.error("set RETCON_TOKEN to the GM's token or the integration key")
    webhooks = f"{given.service.rstrip('/')}/v1/encounters/{given.encounter}/webhooks"
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    with Bot(given.host, given.port) as bot:
        url = given.url or f"http://{given.host}:{bot.server_port}/"
        # Everyone reads the channel, so it gets a spectator's view.
        webhook = call("POST", webhooks, {"url": url, "role": "spectator", "after": 0})
        bot.signer = Webhook(webhook["secret"])
        with suppress(KeyboardInterrupt):
            print("Listening at", url, flush=True)
            bot.serve_forever()
        call("DELETE", f"{webhooks}/{webhook['id']}")


if __name__ == "__main__":
    main()

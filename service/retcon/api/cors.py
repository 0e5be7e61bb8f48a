"""Letting browsers call from other origins. There are no cookies, so a credential is never sent unasked."""

from collections.abc import Collection

from flask import Request, Response

_EXPOSED = "ETag, Location, Retry-After, Content-Disposition, X-Request-Id"
_ALLOWED = "Authorization, Content-Type, Idempotency-Key, If-Match, Last-Event-ID, Prefer"


def allow_origins(request: Request, response: Response, origins: Collection[str]) -> None:
    headers, origin = response.headers, request.headers.get("Origin")
    if "*" not in origins:
        headers.add("Vary", "Origin")
        if origin not in origins:
            return
    headers["Access-Control-Allow-Origin"] = "*" if "*" in origins else origin or ""
    headers["Access-Control-Expose-Headers"] = _EXPOSED
    if request.method == "OPTIONS":
        headers["Access-Control-Allow-Methods"] = "GET, POST, DELETE"
        # Tracing libraries add headers of their own, and without cookies no header is a danger.
        headers["Access-Control-Allow-Headers"] = request.headers.get("Access-Control-Request-Headers") or _ALLOWED
        headers["Access-Control-Max-Age"] = "7200"
        # Chromium asks this before a public page may call a server on the local network.
        if request.headers.get("Access-Control-Request-Private-Network"):
            headers["Access-Control-Allow-Private-Network"] = "true"

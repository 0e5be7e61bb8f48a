"""Sending JSON."""

from typing import Any

import msgspec
from flask import Response

from retcon.app.projection import Projection

_encode = msgspec.json.Encoder().encode


def answer(document: Any, status: int = 200, content_type: str = "application/json") -> Response:
    return Response(_encode(document), status, content_type=content_type)


def tagged(response: Response, state: Projection) -> Response:
    """Add the ETag that a later write can send as If-Match."""
    response.headers["ETag"] = f'"{state.tag}"'
    return response


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response

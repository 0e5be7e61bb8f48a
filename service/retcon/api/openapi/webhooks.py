"""What the service posts to a webhook's URL."""

import inspect
from typing import Any

from . import examples
from .json_schema import Schema

_HEADERS = {
    "webhook-id": "The same in every attempt at one delivery. Use it to know a repeat.",
    "webhook-timestamp": "When this attempt was made, in seconds since 1970.",
    "webhook-signature": "`v1,` and the HMAC-SHA256 of `{id}.{timestamp}.{body}`, as Standard Webhooks defines it.",
}
_ANSWERS = {
    "2XX": "Taken. The next delivery follows.",
    "410": "The receiver wants no more, and the webhook is disabled.",
    "default": "It is sent again later, and nothing after it is sent until then. `Retry-After` is honoured.",
}


def delivery(kind: str, shape: Any, schema: Schema) -> Schema:
    example = {
        "type": kind,
        "timestamp": examples.SCHEMAS["Entry"]["at"],
        "encounter": examples.SCHEMAS["State"]["id"],
        "data": examples.SCHEMAS[kind.title()],
    }
    return {
        "post": {
            "operationId": f"receive_{kind}",
            "summary": (inspect.getdoc(shape) or "").removesuffix("."),
            "security": [],
            "parameters": [
                {"name": name, "in": "header", "required": True, "description": text, "schema": {"type": "string"}}
                for name, text in _HEADERS.items()
            ],
            "requestBody": {"required": True, "content": {"application/json": {"schema": schema, "example": example}}},
            "responses": {status: {"description": text} for status, text in _ANSWERS.items()},
        }
    }

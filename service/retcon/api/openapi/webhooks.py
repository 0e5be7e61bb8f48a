"""What the service posts to a webhook."""

import inspect
from collections.abc import Callable
from typing import Any

from ..routes.webhooks import DELIVERIES
from .json_schema import Schema

_HEADERS = {
    "webhook-id": "The same in every attempt at one message, so that a repeat can be passed over.",
    "webhook-timestamp": "The time of this attempt, in seconds since 1970.",
    "webhook-signature": "`v1,` and the HMAC-SHA256, in base64, of `{webhook-id}.{webhook-timestamp}.{body}`.",
}
_ANSWERS = {
    "2XX": "Taken. The next message follows.",
    "410": "The webhook is disabled.",
    "default": "The same message comes again later, and nothing overtakes it. `Retry-After` in seconds is heeded.",
}


def webhooks(schema_of: Callable[[Any], Schema]) -> Schema:
    return {name: {"post": _operation(name, shape, schema_of(shape))} for name, shape in DELIVERIES.items()}


def _operation(name: str, shape: Any, schema: Schema) -> Schema:
    return {
        "operationId": f"deliver_{name}",
        "tags": ["Push"],
        "summary": (inspect.getdoc(shape) or "").removesuffix("."),
        "description": "Signed as Standard Webhooks, with the webhook's `secret`. `data` is in its `role`'s view.",
        "security": [],
        "parameters": [
            {"name": header, "in": "header", "required": True, "description": text, "schema": {"type": "string"}}
            for header, text in _HEADERS.items()
        ],
        "requestBody": {"required": True, "content": {"application/json": {"schema": schema}}},
        "responses": {status: {"description": text} for status, text in _ANSWERS.items()},
    }

"""The HTTP API. It translates, and decides nothing."""

from .application import create_app

__all__ = ["create_app"]

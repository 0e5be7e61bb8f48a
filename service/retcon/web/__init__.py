"""The review page. It is static, and learns all that it shows from the public API."""

from .pages import serve_pages

__all__ = ["serve_pages"]

"""The demo: a short fight, played through the HTTP API as any tabletop would play it."""

from retcon.runtime.demo.fight import play
from retcon.runtime.demo.link import review_link
from retcon.runtime.demo.table import DemoFailed, Table

__all__ = ["DemoFailed", "Table", "play", "review_link"]

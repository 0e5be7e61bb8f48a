"""Where a log lives in Redis."""

from importlib.resources import files

from redis import Redis
from redis.commands.core import Script

# The names of a log's own keys, up to any colon.
RESERVED = frozenset({"record", "log", "receipt", "receipts", "fence", "staged", "barrier"})


def key(log_id: str, name: str) -> str:
    """A key or channel of one log. They share a hash tag, so one script can reach them all on a cluster."""
    return f"retcon:{{{log_id}}}:{name}"


def channel(log_id: str) -> str:
    """Carries the new head version after each append, `notice:` with any text, and `deleted` at the end."""
    return key(log_id, "changes")


def script(redis: Redis, name: str) -> Script:
    return redis.register_script((files("retcon_events") / "lua" / f"{name}.lua").read_text())

"""What an operator can set, read from the environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import ip_network


class SettingsError(ValueError):
    """A setting cannot be used. The message names it."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    # URLs and keys hold secrets, so they stay out of the repr.
    redis_url: str | None = field(default=None, repr=False)
    queue_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    metrics_token: str | None = field(default=None, repr=False)
    rate_limit: int | None = None
    wait_replicas: int = 0
    log_format: str | None = None
    cors_origins: tuple[str, ...] = ("*",)
    stream_limit: int = 1000
    webhook_targets: tuple[str, ...] = ("public",)
    webhook_redirects: bool = False

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Settings":
        """Read the settings. A variable that is set but blank counts as unset."""
        given = {name: value.strip() for name, value in environment.items() if value.strip()}
        origins = given.get("RETCON_CORS_ORIGINS", "*").replace(",", " ").split()
        return cls(
            redis_url=given.get("REDIS_URL"),
            queue_url=given.get("RETCON_QUEUE_URL"),
            api_key=given.get("RETCON_API_KEY"),
            metrics_token=given.get("RETCON_METRICS_TOKEN"),
            rate_limit=_count(given, "RETCON_RATE_LIMIT", 0) if "RETCON_RATE_LIMIT" in given else None,
            wait_replicas=_count(given, "RETCON_WAIT_REPLICAS", cls.wait_replicas),
            log_format=_one_of(given, "RETCON_LOG_FORMAT", ("json", "text")),
            cors_origins=tuple(origin.rstrip("/").lower() for origin in origins),
            stream_limit=_count(given, "RETCON_STREAM_LIMIT", cls.stream_limit),
            webhook_targets=_targets(given.get("RETCON_WEBHOOK_TARGETS", "public")),
            webhook_redirects=bool(_count(given, "RETCON_WEBHOOK_REDIRECTS", 0)),
        )


def _targets(text: str) -> tuple[str, ...]:
    words = [] if text.lower() == "none" else text.lower().replace(",", " ").split()
    try:
        return tuple(word if word in ("public", "private") else str(ip_network(word)) for word in words)
    except ValueError as error:
        takes = "`none`, or any of `public`, `private` and networks such as 10.1.0.0/16"
        raise SettingsError(f"RETCON_WEBHOOK_TARGETS takes {takes}: {error}.") from None


def _one_of(given: Mapping[str, str], name: str, choices: tuple[str, ...]) -> str | None:
    if name in given and given[name].lower() not in choices:
        raise SettingsError(f"{name} must be {' or '.join(choices)}, not {given[name]!r}.")
    return given[name].lower() if name in given else None


def _count(given: Mapping[str, str], name: str, default: int) -> int:
    text = given.get(name, str(default))
    if not (text.isascii() and text.isdigit()):
        raise SettingsError(f"{name} must be a whole number, 0 or more, not {text!r}.")
    return int(text)

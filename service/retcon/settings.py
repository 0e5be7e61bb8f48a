"""What an operator can set, read from the environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field


class SettingsError(ValueError):
    """A setting cannot be used. The message names it."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    # URLs and keys hold secrets, so they stay out of the repr.
    redis_url: str | None = field(default=None, repr=False)
    queue_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    cors_origins: tuple[str, ...] = ("*",)

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Settings":
        """Read the settings. A variable that is set but blank counts as unset."""
        given = {name: value.strip() for name, value in environment.items() if value.strip()}
        origins = given.get("RETCON_CORS_ORIGINS", "*").replace(",", " ").split()
        return cls(
            redis_url=given.get("REDIS_URL"),
            queue_url=given.get("RETCON_QUEUE_URL"),
            api_key=given.get("RETCON_API_KEY"),
            cors_origins=tuple(origin.rstrip("/") for origin in origins),
        )

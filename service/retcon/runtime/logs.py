"""One log format for every part, with credentials taken out."""

import logging
import re

_CREDENTIALS = re.compile(
    r"""
      (?P<query>  \? ) [^\s=]* = \S*[^\s'"]  # the whole query, since `ticket` can be spelt with escapes
    | (?P<bearer> \bBearer\s+ ) [^\s'"]+
    | (?P<user>   :// ) [^\s/]+ (?=@)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def redact(text: str) -> str:
    return _CREDENTIALS.sub(lambda match: f"{match['query'] or match['bearer'] or match['user']}[redacted]", text)


class _Redacting(logging.Formatter):
    """Works on the finished text, because tracebacks quote requests and URLs too."""

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


def configure_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting("%(asctime)s %(levelname)s [%(process)d] %(name)s: %(message)s"))
    # On the handler too, because RQ sets its own loggers' levels.
    handler.setLevel(level.upper())
    logging.basicConfig(level=level.upper(), handlers=[handler], force=True)
    logging.captureWarnings(True)

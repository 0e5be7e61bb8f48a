"""The errors that mean "the store cannot serve now", and connections that tell them from other errors."""

from typing import Any

from redis import connection, exceptions, sentinel


class CannotServe(exceptions.ResponseError):
    """The server is there, but refuses for now."""


class NotReplicated(exceptions.RedisError):
    """A write reached the primary, but too few replicas in time. It may yet be lost in a failover."""


UNAVAILABLE: tuple[type[Exception], ...] = (
    exceptions.ConnectionError,  # Also: still loading, a wrong password, no free connection, no known primary.
    exceptions.TimeoutError,
    exceptions.OutOfMemoryError,
    exceptions.ReadOnlyError,
    exceptions.ClusterError,
    exceptions.AskError,  # Also MOVED.
    exceptions.TryAgainError,
    exceptions.SlotNotCoveredError,
    exceptions.RedisClusterUnreachableError,
    CannotServe,
    NotReplicated,
)

# redis-py has no class for these: cannot persist, too few replicas, stuck in a script, demoted in mid-wait.
_REFUSALS = frozenset({"MISCONF", "NOREPLICAS", "BUSY", "UNBLOCKED"})


class _NamesRefusals(connection.AbstractConnection):
    def read_response(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().read_response(*args, **kwargs)
        except exceptions.ResponseError as error:
            if error.status_code in _REFUSALS:
                raise CannotServe(str(error), status_code=error.status_code) from None
            raise


class Tcp(_NamesRefusals, connection.Connection): ...


class Tls(_NamesRefusals, connection.SSLConnection): ...


class Unix(_NamesRefusals, connection.UnixDomainSocketConnection): ...


class SentinelTcp(_NamesRefusals, sentinel.SentinelManagedConnection):
    def send_packed_command(self, *args: Any, **kwargs: Any) -> None:
        # Left to itself, redis-py resends to the address that has just failed, without asking the sentinels again.
        self.connect()  # type: ignore[no-untyped-call]
        super().send_packed_command(*args, **kwargs)  # type: ignore[no-untyped-call]


class SentinelTls(SentinelTcp, connection.SSLConnection): ...

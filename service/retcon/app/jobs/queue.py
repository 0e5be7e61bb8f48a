"""The queue, on RQ. It carries only the names of jobs, and may lose them: whoever waits for one will notice."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Protocol

from redis import Redis
from rq import Queue, SimpleWorker
from rq.serializers import JSONSerializer

from retcon_events.connection import connect

from .heartbeat import heartbeat
from .job import Job
from .records import LEASE_SECONDS

# Each lane has its own workers, so that a long audit never makes an undo wait.
LANES = ("quick", "slow")

_JOB_SECONDS = 3600
_WORKER_TTL = 30

Run = Callable[[str, str], None]

_run: ContextVar[Run] = ContextVar("run")


class JobQueue(Protocol):
    def put(self, lane: str, job: Job) -> None: ...

    def holds(self, lane: str, job: Job) -> bool:
        """Whether that attempt is still waiting for a worker."""

    def unmanned(self) -> list[str]:
        """The lanes that have no worker."""

    def serve(self, run: Run, lane: str) -> None:
        """Be a worker, until told by a signal to stop."""


class _Worker(SimpleWorker):
    def subscribe(self) -> None:
        """We send workers no commands, and the thread that listens for them can hold up a shutdown for a minute."""


class RQQueue:
    def __init__(self, url: str) -> None:
        self._url, self._redis = url, connect(url)
        self._queues = {lane: _queue(self._redis, lane) for lane in LANES}

    def put(self, lane: str, job: Job) -> None:
        self._queues[lane].enqueue_call(
            perform, (job.id, job.attempt), job_id=job.attempt, timeout=_JOB_SECONDS, result_ttl=0, failure_ttl=60
        )

    def holds(self, lane: str, job: Job) -> bool:
        return self._queues[lane].get_job_position(job.attempt) is not None

    def unmanned(self) -> list[str]:
        present: Any = self._redis.mget([_presence(lane) for lane in LANES])
        return [lane for lane, mark in zip(LANES, present, strict=True) if mark is None]

    def serve(self, run: Run, lane: str) -> None:
        # RQ blocks on its connection for longer than our usual timeout allows.
        patient = connect(self._url, timeout=_WORKER_TTL)
        worker = _Worker([_queue(patient, lane)], connection=patient, serializer=JSONSerializer, worker_ttl=_WORKER_TTL)
        worker.max_connection_wait_time = 1.0
        _run.set(run)
        # RQ lists a killed worker for minutes, so presence is told by a short lease of our own.
        with heartbeat(lambda: self._redis.set(_presence(lane), b"", ex=LEASE_SECONDS)):
            worker.work(logging_level="WARNING")


def work(queue: JobQueue, run: Run, lane: str) -> None:
    queue.serve(run, lane)


def perform(job_id: str, attempt: str) -> None:
    """What RQ calls, by this name."""
    _run.get()(job_id, attempt)


def _queue(redis: Redis, lane: str) -> Queue:
    return Queue(f"retcon-{lane}", connection=redis, serializer=JSONSerializer)


def _presence(lane: str) -> str:
    return f"retcon:worker:{lane}"

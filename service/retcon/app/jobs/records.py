"""What the store keeps about jobs. All of it expires."""

import zlib
from collections.abc import Iterator
from typing import IO, Any

import msgspec
from redis import Redis

from retcon_events.layout import key

from ..intent import REPEAT_SECONDS
from .job import Job, Standing

# A worker that has not been heard from for this long is given up for dead.
LEASE_SECONDS = 5

_CHUNK = 512 * 1024
_UPLOAD_SECONDS = 3600


class JobRecords:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def add(self, job: Job, *, replacing: bool = False) -> Job:
        """Record a job, unless one has its id. Returns the one that stands."""
        self.renew(job, Standing("queued"))
        if job.encounter:
            self._redis.sadd(key(job.encounter, "jobs"), job.id)
            self._redis.expire(key(job.encounter, "jobs"), REPEAT_SECONDS)
        stored = msgspec.json.encode(job)
        earlier: Any = self._redis.set(_key(job.id, "job"), stored, nx=not replacing, get=True, ex=REPEAT_SECONDS)
        return job if replacing or earlier is None else msgspec.json.decode(earlier, type=Job)

    def get(self, job_id: str) -> Job | None:
        stored: Any = self._redis.get(_key(job_id, "job"))
        return None if stored is None else msgspec.json.decode(stored, type=Job)

    def renew(self, job: Job, standing: Standing) -> None:
        self._redis.set(_of(job, "lease"), msgspec.json.encode(standing), ex=LEASE_SECONDS)

    def finish(self, job: Job, standing: Standing) -> None:
        """The first to say how an attempt ended has the last word."""
        self._redis.set(_of(job, "end"), zlib.compress(msgspec.json.encode(standing), 1), nx=True, ex=REPEAT_SECONDS)
        self._redis.delete(_of(job, "lease"), _of(job, "upload"))

    def standing(self, job: Job) -> Standing | None:
        """Nothing, if the attempt has neither ended nor a lease."""
        end: Any
        lease: Any
        end, lease = self._redis.mget(_of(job, "end"), _of(job, "lease"))
        stored = zlib.decompress(end) if end else lease
        return msgspec.json.decode(stored, type=Standing) if stored else None

    def upload(self, job: Job, file: IO[bytes]) -> None:
        """A file reaches the worker through the store, since they may share no disk."""
        file.seek(0)
        for index, chunk in enumerate(iter(lambda: file.read(_CHUNK), b"")):
            self._redis.hset(_of(job, "upload"), str(index), zlib.compress(chunk, 1))
            self._redis.expire(_of(job, "upload"), _UPLOAD_SECONDS)

    def uploaded(self, job: Job) -> Iterator[bytes]:
        chunks: Any = self._redis.hlen(_of(job, "upload"))
        for index in range(chunks):
            chunk: Any = self._redis.hget(_of(job, "upload"), str(index))
            yield zlib.decompress(chunk) if chunk else b""

    def discard(self, job: Job) -> None:
        self._redis.delete(*(_of(job, part) for part in ("end", "lease", "upload")))

    def erase(self, encounter: str) -> None:
        """Results hold an encounter's state, so they go with it."""
        ids: Any = self._redis.smembers(key(encounter, "jobs"))
        for job in filter(None, (self.get(each.decode()) for each in ids)):
            self._redis.delete(_key(job.id, "job"))
            self.discard(job)
        self._redis.delete(key(encounter, "jobs"))


def _key(job_id: str, part: str) -> str:
    return f"retcon:job:{{{job_id}}}:{part}"


def _of(job: Job, part: str) -> str:
    return _key(job.id, f"{job.attempt}:{part}")

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from retcon.app.turnstile import Turnstile


class WatchedLock:
    def __init__(self):
        self._lock, self.asked = threading.Lock(), threading.Semaphore(0)
        self.release = self._lock.release

    def acquire(self):
        self.asked.release()
        self._lock.acquire()


def test_those_who_waited_through_an_outage_hear_of_it_and_the_next_to_come_tries_again():
    turnstile, passed = Turnstile(), []
    turnstile._lock = lock = WatchedLock()

    def go_through():
        with turnstile:
            passed.append(True)

    with ThreadPoolExecutor(3) as pool:
        turnstile.__enter__()
        waiting = [pool.submit(go_through) for _ in range(3)]
        assert all(lock.asked.acquire(timeout=60) for _ in range(4))
        turnstile.__exit__(None, redis.TimeoutError("The store is silent."), None)

    for each in waiting:
        with pytest.raises(redis.TimeoutError, match="silent"):
            each.result()
    go_through()
    assert passed == [True]

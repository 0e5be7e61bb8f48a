"""How many acknowledged commands a Sentinel failover loses, with and without RETCON_WAIT_REPLICAS.

python -m tests.faults.failover_loss [RUNS]
"""

import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import psutil

from retcon_events.connection import UNAVAILABLE, connect
from tests.faults.practice import notes, practice, scratch
from tests.support.deployments import Deployment, insisting
from tests.support.processes import PATIENCE, wait_until
from tests.support.topologies import fail_over, real_sentinel

SENDERS = 4
LOAD_SECONDS = 2
CUT_SECONDS = 1
_MOST_COMMANDS = 50_000


def crash(url, primary):
    psutil.Process(primary.info()["process_id"]).kill()

    def promoted():
        with suppress(*UNAVAILABLE):
            return primary.info()["role"] == "master"

    wait_until(promoted, "the sentinels have promoted the replica")


def cut_off_then_crash(url, primary):
    """The replica loses its link, and cannot make another."""
    with connect(f"redis://127.0.0.1:{primary.info()['slave0']['port']}", timeout=PATIENCE) as replica:
        replica.config_set("masterauth", "wrong")
    primary.client_kill_filter(_type="replica")
    time.sleep(CUT_SECONDS)
    crash(url, primary)


FAULTS = {
    "the primary is killed": crash,
    f"it is cut off from its replica for {CUT_SECONDS} s, then killed": cut_off_then_crash,
    "`SENTINEL FAILOVER`": lambda url, primary: fail_over(url),
}


def trial(fault, replicas):
    """Returns how many commands were acknowledged, and how many of those are gone."""
    with (
        tempfile.TemporaryDirectory() as folder,
        real_sentinel(folder, "--appendonly", "yes", "--appendfsync", "always", down_after=2) as url,
        Deployment(folder, url, RETCON_WAIT_REPLICAS=str(replicas), RETCON_RATE_LIMIT="0") as parts,
        connect(url) as primary,
    ):
        api, done, numbers = parts.replica(), threading.Event(), count()
        tables = [practice(api) for _ in range(SENDERS)]

        def send(table):
            acknowledged = set()
            while not done.is_set() and (number := next(numbers)) < _MOST_COMMANDS:
                if scratch(table, str(number)).status_code == 201:
                    acknowledged.add(str(number))
                else:
                    time.sleep(0.1)
            return acknowledged

        with ThreadPoolExecutor(SENDERS) as pool:
            senders = pool.map(send, tables)
            try:
                time.sleep(LOAD_SECONDS)
                fault(url, primary)
            finally:
                done.set()
            acknowledged = set().union(*senders)
        insisting(tables[0].get)
        return len(acknowledged), len(acknowledged.difference(*map(notes, tables)))


def main(runs=3):
    print("| fault | replicas waited for | lost of acknowledged, in each run |\n|---|---|---|")
    for name, fault in FAULTS.items():
        for replicas in (0, 1):
            figures = (trial(fault, replicas) for _ in range(runs))
            print(f"| {name} | {replicas} | {'; '.join(f'{lost:,} of {of:,}' for of, lost in figures)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

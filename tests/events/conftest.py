import fakeredis
import pytest

from retcon_events.connection import connect
from retcon_events.store import LogStore
from tests.events.logs import Log
from tests.support.processes import PATIENCE, real_redis
from tests.support.topologies import real_cluster, real_sentinel


@pytest.fixture(scope="package")
def single_url(tmp_path_factory):
    with real_redis(tmp_path_factory.mktemp("single")) as url:
        yield url


@pytest.fixture(scope="package")
def cluster_url(tmp_path_factory):
    with real_cluster(tmp_path_factory.mktemp("cluster"), replicas=True) as url:
        yield url


@pytest.fixture(scope="package")
def sentinel_url(tmp_path_factory):
    with real_sentinel(tmp_path_factory.mktemp("sentinel")) as url:
        yield url


@pytest.fixture(scope="package", params=["fake", "single", "cluster", "sentinel", "cluster+wait", "sentinel+wait"])
def backend(request):
    """Every kind of store that the contract holds on: a client, and the replicas to wait for."""
    topology, _, wait = request.param.partition("+")
    if topology == "fake":
        yield fakeredis.FakeRedis(server=fakeredis.FakeServer()), 0
    else:
        with connect(request.getfixturevalue(f"{topology}_url"), timeout=PATIENCE) as client:
            yield client, 1 if wait else 0


@pytest.fixture
def redis(backend):
    return backend[0]


@pytest.fixture
def store(backend):
    return LogStore(*backend, replica_timeout=PATIENCE / 2)


@pytest.fixture
def log(store):
    return Log(store)

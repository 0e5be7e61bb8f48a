import pytest

from retcon_events.cluster import primaries
from retcon_events.connection import connect
from retcon_events.health import store_warnings
from tests.support.processes import PATIENCE, real_redis

DURABLE = "--appendonly yes --appendfsync always"
FULL = "--maxmemory 1gb --maxmemory-policy"
MANAGED = "--user default on nopass ~* &* +@all -config"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (f"{DURABLE} {FULL} noeviction", []),
        (f"{DURABLE} --maxmemory-policy allkeys-lru", []),
        (f"{DURABLE} {FULL} allkeys-lru", ["whole logs can vanish"]),
        (f"{FULL} volatile-lru", ["applied twice", "loses everything"]),
        ("--save 60 1", ["since its last snapshot"]),
        ("--appendonly yes --appendfsync no", ["never syncs"]),
        (f"{FULL} allkeys-lfu {MANAGED}", ["allkeys-lfu", "does not persist"]),
        (f"{FULL} allkeys-lfu {MANAGED} -info", []),
    ],
)
def test_each_risk_that_the_server_admits_has_its_warning(tmp_path, options, expected):
    with real_redis(tmp_path, *options.split()) as url, connect(url, timeout=PATIENCE) as redis:
        warnings = store_warnings(redis)
    assert all(words in warning for words, warning in zip(expected, warnings, strict=True))


def test_every_primary_of_a_cluster_is_asked_and_no_warning_comes_twice(cluster_url):
    with connect(cluster_url, timeout=PATIENCE) as redis:
        [shared] = store_warnings(redis)
        last = primaries(redis)[-1]
        last.config_set("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
        try:
            first, second = store_warnings(redis)
        finally:
            last.config_set("maxmemory", 0, "maxmemory-policy", "noeviction")
    assert first == shared
    assert "allkeys-lru" in second

import os

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support.api import Api, in_process  # noqa: E402
from tests.support.browser import browser, console, new_page, page  # noqa: E402, F401
from tests.support.processes import Served, real_redis  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _no_settings_from_the_shell():
    """A developer's own REDIS_URL must never be written to."""
    for name in [name for name in os.environ if name == "REDIS_URL" or name.startswith("RETCON_")]:
        del os.environ[name]


@pytest.fixture(scope="session")
def store_url(tmp_path_factory):
    """A real server, shared by the tests of one process."""
    with real_redis(tmp_path_factory.mktemp("store")) as url:
        yield url


@pytest.fixture
def api(store_url):
    """The API in this process, on an empty real store. Jobs run at once, with no worker."""
    with in_process(store_url) as api:
        yield api


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """`retcon serve`, with gunicorn and RQ workers. It is shared, so a test that kills things starts its own."""
    with Served(tmp_path_factory.mktemp("served")) as served:
        yield served


@pytest.fixture
def live_api(shared_server):
    with shared_server.client() as client:
        yield Api(client)

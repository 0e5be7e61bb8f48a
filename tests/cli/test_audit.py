from retcon_events.layout import key
from tests.support.api import Api, body_of
from tests.support.forgery import short_fight
from tests.support.processes import Served, run_retcon


def test_it_audits_the_private_store_whether_or_not_the_server_runs(tmp_path):
    with Served(tmp_path) as served, served.client() as client:
        tables = [short_fight(Api(client)) for _ in range(2)]
        running = run_retcon("audit", "--data", served.data)
        assert [body_of(table.get("/audits/latest"))["version"] for table in tables] == [7, 7]
        served.stop()

    for result in (running, run_retcon("audit", "--data", served.data)):
        assert (result.returncode, result.stdout) == (0, "Audited 2 encounters, with 14 entries.\n")
        assert "Auditing" in result.stderr


def test_it_goes_past_damaged_encounters_names_each_finding_and_fails(api, store_url):
    sound, holed, unreadable = (short_fight(api) for _ in range(3))
    sound.fork()
    api.service.redis.xdel(key(holed.id, "log"), 4)
    api.service.redis.hset(key(unreadable.id, "record"), "facts", "noise")
    result = run_retcon("audit", env={"REDIS_URL": store_url})

    assert result.returncode == 1
    assert f"{holed.id}  entry 4 (chain): " in result.stdout
    assert f"{unreadable.id}  entry 1 (chain): " in result.stdout
    assert sound.id not in result.stdout
    assert "Audited 4 encounters, with 21 entries.\nIn 2, some dice or rulings could not be checked" in result.stdout
    assert result.stderr.endswith("Error: 2 encounters have findings.\n")


def test_with_no_store_it_says_so_and_makes_none(tmp_path):
    result = run_retcon("audit", cwd=tmp_path)

    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "There is no store in" in result.stderr

import pytest

from tests.support.processes import Served, real_redis, run_retcon


def test_a_key_is_made_listed_and_revoked_whether_or_not_the_server_runs(tmp_path):
    with Served(tmp_path / "a game?") as served:
        secret = run_retcon("keys", "create", "Zoë's table", "--data", served.data).stdout.strip()
        (row,) = (row for row in run_retcon("keys", "list", "--data", served.data).stdout.splitlines() if "Zoë" in row)
        key_id = row.split()[0]
        assert row.endswith("active   Zoë's table")

        with served.client(secret) as client:
            assert client.get("/v1/encounters").status_code == 200
            assert run_retcon("keys", "revoke", key_id, "--data", served.data).returncode == 0
            assert client.get("/v1/encounters").status_code == 401
        served.stop()

    assert "revoked  Zoë's table" in run_retcon("keys", "list", "--data", served.data).stdout
    assert not (served.data / "store" / "store.sock").exists()
    assert not any(secret.encode() in path.read_bytes() for path in served.data.rglob("*") if path.is_file())


def test_revoking_an_unknown_key_fails(tmp_path):
    with real_redis(tmp_path) as url:
        result = run_retcon("keys", "revoke", "nobody", env={"REDIS_URL": url})

    assert result.returncode == 1
    assert "No key has that id" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"), [(["create"], "There is no store in"), (["create", "two\nlines"], "one line")]
)
def test_a_mistake_makes_no_key_and_no_store(tmp_path, arguments, complaint):
    result = run_retcon("keys", *arguments, cwd=tmp_path)

    assert result.returncode != 0
    assert complaint in result.stderr
    assert list(tmp_path.iterdir()) == []

from tests.faults.practice import notes, practice
from tests.support.api import in_process
from tests.support.processes import free_port, run_retcon


def test_a_backup_moves_a_store_to_a_new_data_folder_and_back(api, store_url, tmp_path):
    table, file, again, data = practice(api, 2), tmp_path / "first", tmp_path / "second", tmp_path / "new data"

    assert "Encounters: 1." in run_retcon("backup", file, env={"REDIS_URL": store_url}).stdout
    assert file.stat().st_mode & 0o777 == 0o600
    assert "Encounters: 1." in run_retcon("restore", file, "--data", data).stdout
    refused = run_retcon("restore", file, "--data", data)
    assert refused.returncode == 1
    assert f"such as {table.id}. Nothing was written. --existing" in refused.stderr
    assert run_retcon("backup", again, "--data", data).returncode == 0

    with in_process(store_url) as empty:
        assert run_retcon("restore", again, env={"REDIS_URL": store_url}).returncode == 0
        assert notes(empty.table(table.id)) == ["before-0", "before-1"]


def test_an_earlier_backup_survives_both_a_slip_and_a_failure(tmp_path):
    (file := tmp_path / "backup").write_text("precious")
    nowhere = {"REDIS_URL": f"redis://127.0.0.1:{free_port()}"}

    assert "--force" in run_retcon("backup", file, env=nowhere).stderr
    assert "The store cannot be used" in run_retcon("backup", file, "--force", env=nowhere).stderr

    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "precious")


def test_a_cut_file_is_refused_before_even_a_data_folder_is_made(tmp_path):
    (file := tmp_path / "backup").write_text('{"format":"retcon-backup","version":1,"created_at":""}\n')

    result = run_retcon("restore", file, "--data", tmp_path / "data")

    assert (result.returncode, list(tmp_path.iterdir())) == (1, [file])
    assert "It is cut short. Nothing was written." in result.stderr

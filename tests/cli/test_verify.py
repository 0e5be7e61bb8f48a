import pytest
from click.testing import CliRunner

from retcon.cli.verify import verify
from tests.support.forgery import entries_of, export_of, rechained, short_fight
from tests.support.processes import run_retcon


@pytest.fixture
def table(api):
    return short_fight(api)


def run(export, *arguments):
    result = CliRunner().invoke(verify, ["-", *arguments], input=export, catch_exceptions=False)
    return result.exit_code, result.output


def test_a_sealed_export_holds_against_its_last_hash_with_no_server_from_a_file_or_a_pipe(table, tmp_path):
    table.post("/seal")
    (file := tmp_path / "a fight.jsonl").write_bytes(table.export())
    head = table.log()[-1]["hash"]

    for result in (
        run_retcon("verify", file, "--head", head.upper(), cwd=tmp_path),
        run_retcon("verify", "-", "--head", head, input=file.read_text("utf-8"), encoding="utf-8"),
    ):
        assert (result.returncode, result.stdout) == (0, f"The log holds: 8 entries, ending with your hash {head}.\n")
    assert list(tmp_path.iterdir()) == [file]


def test_it_says_what_it_could_not_verify(table):
    table.post("/disputes", {"origin": "3", "text": "Brute had cover."})
    status, output = run(table.export())

    assert status == 0
    assert "Unverified, entries 3 to 5 (dice): The seed" in output
    assert "Unverified: 1 dispute in the header" in output
    assert "Give --head" in output


def test_it_names_the_first_bad_entry_and_its_line(table):
    entries = entries_of(table.export())
    entries[3]["salt"] = entries[5]["salt"] = "0" * 32
    status, output = run(b"\r\n" + export_of(entries))

    assert status == 1
    assert output.startswith("Error: Line 6, entry 4 (chain): ")


def test_a_log_that_was_rewritten_or_cut_holds_by_itself_and_not_against_the_hash_that_was_kept(table):
    entries = entries_of(table.export())
    rewritten = rechained([*entries[:-1], {**entries[-1], "salt": "0" * 32}])
    for export in (export_of(rewritten), export_of(entries[:-1])):
        assert run(export)[0] == 0
        status, output = run(export, "--head", entries[-1]["hash"])
        assert status == 1
        assert "No entry has that hash" in output


def test_the_hash_of_an_earlier_entry_fails_and_is_said_to_be_that(table):
    status, output = run(table.export(), "--head", table.log()[4]["hash"])

    assert status == 1
    assert "That is the hash of entry 5, and the log goes on to entry 7." in output


def test_what_is_no_export_or_no_hash_is_told_so(table):
    assert run(b"name,hp\nvex,20\n")[1].startswith("Error: Line 1 is not an export's header")
    assert [run(table.export(), "--head", head)[0] for head in ("", "abc123")] == [2, 2]


def test_a_finding_cannot_carry_control_characters_to_the_terminal(table):
    entries = entries_of(table.export())
    entries[2]["\x07\x9b2J"] = 1

    assert r"`\x07\x9b2J`" in run(export_of(rechained(entries)))[1]

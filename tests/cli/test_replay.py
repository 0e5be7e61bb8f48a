import pytest
from click.testing import CliRunner

from retcon.cli.replay import replay
from tests.support.api import sheet
from tests.support.processes import run_retcon
from tests.support.retcons import amend, strike


@pytest.fixture
def table(api):
    """The blow at 3 is retconned by 4 and 5. The healing at 6 is undone, redone and undone again."""
    table = api.create("vex", "brute", name="Bank job")
    table.do("advance_tick", rolls={"initiative.vex": [8], "initiative.brute": [3]})
    strike(table, "vex", "brute", 6)
    table.retcon(amend(3, rolls={"damage": [4]}), reason="a misread die")
    table.do("heal", target="brute", amount=1)
    table.undo()
    table.redo()
    table.undo()
    return table


def run(export, *arguments):
    return CliRunner().invoke(replay, ["-", *arguments], input=export, color=True, catch_exceptions=False)


def test_it_tells_every_entry_as_the_api_does_marks_those_not_in_force_and_ends_with_the_state(table, tmp_path):
    (tmp_path / "fight.jsonl").write_bytes(table.export())
    result = run_retcon("replay", tmp_path / "fight.jsonl")
    marks = {3: "[retconned] ", 6: "[undone] "}

    assert result.returncode == 0
    assert result.stdout.splitlines() == [
        *(f"{entry['version']}  {marks.get(entry['version'], '')}{entry['text']}" for entry in table.log()),
        "",
        "Bank job at version 9: active, round 1, tick 22, vex's turn.",
        "  vex    taken: hp 0/20, wp 0/10, fatigue 0/16",
        "  brute  taken: hp 4/30, wp 0/12, fatigue 0/20",
    ]


@pytest.mark.parametrize(("at", "taken", "marked"), [(3, 6, 0), (7, 4, 2), (8, 3, 1)])
def test_at_a_version_it_tells_how_things_stood_then(table, at, taken, marked):
    output = run(table.export(), "--at", at).stdout

    assert len(output.partition("\n\n")[0].splitlines()) == at
    assert f"brute  taken: hp {taken}/30" in output
    assert output.count("[undone]") + output.count("[retconned]") == marked


def test_a_version_past_the_end_is_refused(table):
    result = run(table.export(), "--at", 10)

    assert (result.exit_code, result.stdout) == (2, "")
    assert "The log ends at 9" in result.stderr


def test_a_damaged_log_is_told_as_far_as_it_holds(table):
    result = run(table.export().replace(b"a misread die", b"a cocked die"))

    assert result.exit_code == 1
    assert "at version 3" in result.stdout
    assert result.stderr.startswith("Error: Line 5, entry 4 (chain)")


def test_control_characters_in_users_text_do_not_reach_the_terminal(api):
    evil = "Zoë\x1b[2J\x9b\x07\x08\r\n\u202e"
    table = api.create(sheet("vex", name=evil), name=evil)
    table.do("advance_tick")
    table.do("act", combatant="vex", cost="thought", description=evil)
    table.do("set_condition", combatant="vex", condition=evil)
    output = run(table.export()).stdout

    assert output.replace("\n", "").isprintable()
    assert len(output.splitlines()) == 7
    assert r"Zoë\x1b[2J\x9b\x07\x08" in output

import pytest

from tests.web.review import Review


@pytest.fixture
def review(new_page, shared_server):
    """Opens an encounter's page in a browser of its own: with a role's ticket, and signed in if `acting`."""

    def review(table, role="gm", *combatants, acting=True, query="", **options):
        issued = table.token(role, *combatants)
        page = Review(new_page(**options))
        page.open(f"{shared_server.url}/review/{table.id}?ticket={issued['ticket']}{query}")
        if acting and role != "spectator":
            page.sign_in(issued["token"])
        return page

    return review


@pytest.fixture
def duel(live_api):
    """Vex hits Brute (3), Brute hits Vex (5), and Vex hits Brute again (7). Every die is a table die."""
    table = live_api.create("vex", "brute", name="The duel")
    table.do("advance_tick", rolls={"initiative.vex": [8], "initiative.brute": [3]})
    for attacker, target, hit, damage in [("vex", "brute", 9, 3), ("brute", "vex", 5, 2), ("vex", "brute", 4, 1)]:
        if table.state()["clock"]["turn"]["spent"]:
            table.do("advance_tick")
        rolls = {"hit": [hit], "damage": [damage, 4]}
        table.do("declare_attack", attacker=attacker, target=target, weapon="sword", rolls=rolls)
    return table

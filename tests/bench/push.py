"""How soon listeners hear of a command, and what each of them costs."""

import resource
from functools import partial
from time import perf_counter

from tests.bench.fights import IDS, Table
from tests.bench.figures import Row, at_most, compared, figure, interleaved, p99
from tests.bench.load import Connections, drive, request
from tests.bench.servers import retcon
from tests.support.api import body_of

# Those who listen at each table. Each player is shown something different.
AUDIENCE = [{"role": "gm"}, *({"role": "player", "combatants": [id]} for id in IDS[::2]), *[{"role": "spectator"}] * 5]
_COMMANDS_A_TABLE = 4


def measure(folder, sizes):
    count = sizes.encounters * len(AUDIENCE)
    _allow_open_files(count + 100)
    with retcon(folder) as (server, client), Connections() as pool:
        heard, unheard = ([Table(client) for _ in range(sizes.encounters)] for _ in range(2))
        tickets = {table: [_ticket(client, table, viewer) for viewer in AUDIENCE] for table in heard}
        commands = _COMMANDS_A_TABLE * sizes.encounters
        drive(server.port, heard + unheard, 2 * commands, sizes.connections)

        before = _resident_kib(server)
        audiences = {table: [_listen(pool, server, table, each) for each in tickets[table]] for table in heard}
        deliver = partial(_deliver, pool, pool.open(server.port))

        def play(tables):
            turns = tables * _COMMANDS_A_TABLE
            return [deliver(table, audiences.get(table, [])) for table in turns]

        play(heard)
        samples = interleaved(sizes.rounds, {"heard": partial(play, heard), "unheard": partial(play, unheard)})
        grown = _resident_kib(server) - before
        for table in heard + unheard:
            table.check()

    delivery = [p99([seconds for _, arrivals in each for seconds in arrivals]) for each in samples["heard"]]
    own = [p99([answered for answered, _ in each]) for each in samples["unheard"]]
    return [
        compared(f"p99 to delivery, {count:,} listeners", delivery, "a command's p99", own, " ms", at_most(3)),
        Row("memory of a listener", f"{figure(grown / 1024)} MiB in all", "", [grown / count], at_most(30), " KiB"),
    ]


def _ticket(client, table, viewer):
    return body_of(client.post(f"{table.path}/tokens", json=viewer))["ticket"]


def _listen(pool, server, table, ticket):
    listener = pool.open(server.port)
    listener.send(request("GET", f"{table.path}/stream", secret=ticket))
    while b"retry:" not in listener.received:
        for each in pool.ready():
            each.receive()
        assert listener.received[9:12] in (b"", b"200"), listener.received
    return listener


def _deliver(pool, sender, table, audience):
    """Give one command. Returns the seconds from sending it to its answer, and to each listener's having it."""
    sender.send(table.next_request())
    entry, waiting, answered, arrivals = b"id: %d\ndata: " % (1 + table.given), set(audience), None, []
    while waiting or answered is None:
        for connection in pool.ready():
            if connection is sender:
                if (body := sender.answer()) is not None:
                    answered = perf_counter() - sender.sent_at
                    table.hear(body)
            elif b"\n\n" in connection.receive().partition(entry)[2] and connection in waiting:
                arrivals.append(perf_counter() - sender.sent_at)
                waiting.remove(connection)
                connection.received = b""
    return answered, arrivals


def _resident_kib(server):
    return sum(process.memory_info().rss for process in server.processes("retcon api")) / 1024


def _allow_open_files(count):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, count), hard))

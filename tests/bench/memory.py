"""What an entry takes of the store's memory, with all that is kept beside it."""

from tests.bench.fights import Table
from tests.bench.figures import Row, at_most, figure
from tests.bench.load import drive
from tests.bench.servers import retcon


def measure(folder, sizes):
    with retcon(folder) as (server, client), server.store() as store:
        before, entries = store.info("memory")["used_memory"], sizes.encounters * sizes.entries_kept
        tables = [Table(client, keyed=True) for _ in range(sizes.encounters)]
        drive(server.port, tables, entries - len(tables), sizes.connections)
        for table in tables:
            table.check()
        kib = (store.info("memory")["used_memory"] - before) / 1024
    total = f"{figure(kib / 1024)} MiB for {entries:,}"
    return [Row("the store's memory for an entry", total, "", [kib / entries], at_most(2), " KiB")]

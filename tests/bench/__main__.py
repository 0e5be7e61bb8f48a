import click

from tests.bench.run import BENCHMARKS, PAGE, run, with_figures
from tests.bench.sizes import FULL


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--rounds", type=click.IntRange(1, 25), help="How many times each side is measured.")
@click.option("--write", is_flag=True, help="Put the table in docs/performance.md.")
def bench(names, rounds, write):
    """Run the benchmarks that are named, or all of them, and print a table."""
    if write and names:
        raise click.UsageError("The page holds a whole run, so --write takes no names.")
    figures = run(names or BENCHMARKS, FULL._replace(rounds=rounds, job_rounds=rounds) if rounds else FULL)
    click.echo(figures)
    if write:
        PAGE.write_text(with_figures(PAGE.read_text("utf-8"), figures), "utf-8")


bench()

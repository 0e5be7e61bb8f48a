"""Fuzz one target with atheris: `python -m tests.fuzz TARGET [libFuzzer's options]`, or `make fuzz` for all.

A finding is written to build/fuzz/. Give its path as an option to run it again, and keep it in test_targets.py.
"""

import multiprocessing
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["retcon", "retcon_events"]):
    from tests.fuzz.targets import TARGETS
    from tests.support.api import in_process
    from tests.support.processes import real_redis


def main(name, *options):
    corpus = Path("build/fuzz", name)
    corpus.mkdir(parents=True, exist_ok=True)
    # libFuzzer ends the process without unwinding, so the store is kept by a parent.
    with tempfile.TemporaryDirectory() as folder, real_redis(folder) as url:
        fuzzer = multiprocessing.get_context("fork").Process(target=fuzz, args=[name, url, corpus, options])
        fuzzer.start()
        fuzzer.join()
    return fuzzer.exitcode


def fuzz(name, url, corpus, options):
    with in_process(url, rate_limit=0) as api:
        target = TARGETS[name](api)
        for number, seed in enumerate(target.seeds):
            (corpus / f"seed-{number}").write_bytes(seed)
        inputs = [] if any(not option.startswith("-") for option in options) else [str(corpus)]
        atheris.Setup([name, f"-artifact_prefix={corpus}-", "-timeout=20", *options, *inputs], target)
        atheris.Fuzz()


sys.exit(main(*sys.argv[1:]))

"""The fuzzer runs outside the suite. This keeps its targets working, and is where its findings are kept."""

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_finds_no_fault_in_its_seeds_whole_or_cut(api, name):
    target = TARGETS[name](api)
    for seed in target.seeds:
        for data in seed, seed[: len(seed) // 2]:
            target(data)

import random

import pytest

from tests.searchui.ingest.fuzzing import SEEDS, check, damaged


@pytest.mark.parametrize("name", SEEDS)
def test_a_damaged_file_gives_storable_records_or_a_reason(write, name):
    chance = random.Random(name)
    for _ in range(3):
        check(write(name, damaged(SEEDS[name], chance)))

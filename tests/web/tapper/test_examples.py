"""A slice of the tapper's play. `python -m tests.web.tapper` plays for longer, and repeats any of these."""

import pytest

from tests.web.tapper.device import SIZES
from tests.web.tapper.evening import EXAMPLES, Plan, evening

STEPS = 100


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("example", EXAMPLES)
def test_random_taps_find_no_fault(browser, example, size):
    with evening(browser, Plan(example, size, seed=1, steps=STEPS)) as run:
        faults = list(run.faults())
    assert not faults, "\n".join(map(str, faults))
    assert run.counts["commands"] and run.counts["double taps"]


def test_the_same_seed_gives_the_same_taps(browser):
    def steps_of(seed):
        with evening(browser, Plan("alley", "phone", seed, steps=25)) as run:
            list(run.faults())
        return run.steps

    assert steps_of(2) == steps_of(2) != steps_of(3)

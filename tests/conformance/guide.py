"""The joust of the guide to rule sets, run from the page's own text."""

import re
import sys
import tomllib
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import msgspec

from tiltyard.domain.conformance.suite import outcomes
from tiltyard.domain.engine import journal

GUIDE = (Path(__file__).parents[2] / "docs" / "rule-sets.md").read_text("utf-8")
ENCOUNTER = tomllib.loads(re.findall(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1])

joust = sys.modules["joust"] = ModuleType("joust")
exec(re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[0], joust.__dict__)


def faults(rules, seed=1):
    """By promise, what the suite finds in a changed joust. It stands in the registry's place, for `verify` to find."""
    with patch.multiple(journal, rule_set=lambda name: rules, rule_set_names=lambda: [rules.name]):
        found = list(outcomes(rules, msgspec.convert(ENCOUNTER, rules.setup), seed))
    return {outcome.promise: outcome.fault for outcome in found if outcome.fault}

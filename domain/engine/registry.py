"""The installed rule sets. Each is imported when it is first used."""

from collections.abc import Collection
from functools import cache

from tiltyard.domain.engine.core.refusal import BrokenRule
from tiltyard.domain.engine.core.ruleset import Rules, RuleSet
from tiltyard.domain.engine.packages import installed, load

RULE_SETS = "tiltyard.rule_sets"


def rule_set_names() -> Collection[str]:
    return installed(RULE_SETS).keys()


@cache
def rule_set(name: str) -> Rules:
    """Raises KeyError for a name that is not in `rule_set_names()`, and `BrokenRule` if its package is at fault."""
    rules = load(installed(RULE_SETS)[name], RuleSet)
    if rules.name != name:
        raise BrokenRule(f"The entry point {name!r} names a rule set that calls itself {rules.name!r}.")
    return rules

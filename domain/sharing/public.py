"""A log as a spectator had it during play."""

from typing import Any

from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.events.base import SPECTATOR


def spectator_in_play(rules: Rules, latest: Table[Any]) -> Projection:
    """Opening an encounter shows its secrets to the table, and not to a forum. So they stay sealed for this reader."""
    return Projection(rules, latest, SPECTATOR).in_play()

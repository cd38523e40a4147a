"""The encounter file."""

from typing import Annotated

from msgspec import Meta

from tiltyard.domain.engine.api import MAX_COMBATANTS, Id, Name, Setup
from tiltyard.domain.narrative.character.sheet import Sheet
from tiltyard.events.narrative.sheets import Band, Kind, Modifier, Options, Part, Points, Small, Variant, Vehicle

MAX_VEHICLES = 20
MAX_MODIFIERS = 20

Squares = Annotated[int, Meta(ge=1, le=100)]
Vehicles = Annotated[tuple[Vehicle, ...], Meta(max_length=MAX_VEHICLES)]


class Switches(Part, frozen=True, kw_only=True, omit_defaults=True):
    """The `options` of a file. What is left out follows the preset."""

    preset: Variant = "source"
    extra_actions: bool | None = None
    aim: Variant | None = None
    movement: Variant | None = None
    prone: Variant | None = None
    action_strain: Small = 2
    maneuver_strain: Small = 2
    maneuver_limit: Annotated[int, Meta(ge=1, le=10)] = 2
    move_squares: Squares | None = None
    short_squares: Squares = 3
    medium_squares: Squares = 6
    long_squares: Squares | None = None
    defense_cap: Small = 4
    melee_difficulty: Small = 2
    quality_cost: Annotated[int, Meta(ge=1, le=10)] = 2
    failed_argument_strain: Small = 2
    chase_difficulty: Small = 2

    def by_preset(self) -> dict[str, str | int]:
        """The options that follow the preset unless they are stated."""
        movement = self.movement or self.preset
        return {
            "extra_actions": self.preset == "source",
            "aim": self.preset,
            "movement": movement,
            "prone": self.preset,
            "move_squares": 6 if movement == "source" else 3,
            "long_squares": 9 if movement == "source" else 17,
        }

    def resolved(self) -> Options:
        stated = {name: getattr(self, name) for name in Options.__struct_fields__}
        stated.update({name: value for name, value in self.by_preset().items() if stated[name] is None})
        return Options(**stated)


class VehicleEntry(Vehicle, frozen=True, kw_only=True):
    """A vehicle as a file gives one."""

    party: bool | None = None
    """Whether it goes on with the party. Left out: it does if a player's character is aboard."""
    destroyed: bool = False


class StoryPoints(Part, frozen=True, kw_only=True, omit_defaults=True):
    """The two pools of a session that is under way."""

    players: Points
    gm: Points
    brought_by: Annotated[tuple[Id, ...], Meta(max_length=1000)] | None = None
    """The characters whose points these are. Any other player's character adds one. Left out: nobody does."""


class StructuredSetup(Setup, frozen=True, kw_only=True):
    kind: Kind = "combat"
    range: Band = "medium"
    """Between the sides at the start. In a chase, the gap."""
    fleeing: Name | None = None
    """In a chase, the side that runs. Left out: the first listed."""
    options: Switches = Switches()
    environment: Annotated[tuple[Modifier, ...], Meta(max_length=MAX_MODIFIERS)] = ()
    combatants: Annotated[tuple[Sheet, ...], Meta(max_length=MAX_COMBATANTS)] = ()
    vehicles: Annotated[tuple[VehicleEntry, ...], Meta(max_length=MAX_VEHICLES)] = ()
    story_points: StoryPoints | None = None
    """Left out, a session starts: one for each player's character, and one for the GM."""

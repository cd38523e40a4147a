"""Every number of the rules. The first commit stores them all, so a later default never changes an old fight."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Word = Annotated[str, Meta(max_length=60)]
Count = Annotated[int, Meta(ge=0, le=20)]
Positive = Annotated[int, Meta(ge=1, le=20)]
Percent = Annotated[int, Meta(ge=1, le=1000)]
Pips = Annotated[int, Meta(ge=2, le=6)]
Row = tuple[Count, Count, Count, Count, Count]

Shade = Literal["B", "G", "W"]
Length = Literal["shortest", "short", "long", "longer", "longest"]
Severity = Literal["superficial", "light", "midi", "severe", "traumatic", "mortal"]
Stat = Literal["will", "perception", "agility", "speed", "power", "forte"]


class Pattern(Struct, frozen=True, forbid_unknown_fields=True):
    """A kind of weapon that a sheet can name."""

    skill: Annotated[str, Meta(pattern=r"^[a-z0-9_]+$(?!\n)", max_length=60)]
    power: Count
    add: Positive
    va: Count
    speed: Positive | Literal["X"]
    length: Length
    hands: Literal[1, 2] = 1


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The tables that default to empty are laid over the rule set's own."""

    matrix: Literal["source", "published"] = "source"
    cells: Annotated[dict[Word, Word], Meta(max_length=250)] = {}
    cell_divisor: Positive = 2

    # Dice
    success_on: tuple[Pips, Pips, Pips] = (4, 3, 2)
    open_on: Annotated[int, Meta(ge=5, le=6)] = 6
    unskilled_factor: Positive = 2
    help: bool = True
    help_dice: tuple[Count, Count] = (1, 2)
    expert_help: Positive = 5
    related_dice: tuple[Count, Count] = (1, 2)
    expert_related: Positive = 7
    persona_limit: Count = 3
    persona_dice: Positive = 1
    deeds_factor: Positive = 2
    fate_limit: Count = 1

    # Scripting
    reflexes_divisor: Positive = 3
    mixed_shade_bonus: tuple[Count, Count] = (2, 3)
    costs: Annotated[dict[Word, Annotated[int, Meta(ge=1, le=6)]], Meta(max_length=30)] = {}
    readied_cost: Annotated[int, Meta(ge=1, le=6)] = 1
    forfeits: bool = True

    # Actions
    great_strike_damage: Count = 1
    great_strike_va: Count = 1
    block_costs: tuple[Positive, Positive, Positive] = (1, 2, 3)
    edge_dice: Count = 1
    edge_ob: Count = 1
    two_handed_dice: Count = 1
    push_costs: tuple[Count, Count] = (1, 2)
    lock_dice: Positive = 1
    charge_dice: Count = 1
    charge_down_cost: Count = 1
    throw_costs: tuple[Positive, Positive, Positive] = (1, 2, 4)
    throw_steel_cost: Positive = 1
    assess_limit: Annotated[int, Meta(ge=1, le=6)] = 3
    assess_dice: Count = 1
    assess_ob: Positive = 1
    command_ob: Positive = 1

    # Position
    stride_dice: Count = 1
    length_dice: tuple[Count, Count] = (1, 2)
    length_ob: tuple[Row, Row, Row, Row, Row] = (
        (0, 1, 2, 3, 4),
        (1, 0, 0, 1, 2),
        (2, 1, 0, 0, 1),
        (3, 2, 1, 0, 0),
        (4, 3, 2, 1, 0),
    )
    """A row for the holder's length and a column for the other's, shortest first."""
    disengage_from: Positive = 2
    stance_dice: Count = 2
    stance_ob: Count = 2
    down_ob: Count = 2

    # Harm
    ims_percent: tuple[Percent, Percent, Percent] = (50, 100, 150)
    adds: tuple[Positive, Positive] = (1, 2)
    power_shade_bonus: tuple[Count, Count] = (2, 3)
    shade_span: Annotated[int, Meta(ge=1, le=100)] = 16
    aim_costs: tuple[Count, Count] = (1, 2)
    torso_dice: Count = 1
    armor_ob: Positive = 1
    wear_on: Annotated[int, Meta(ge=0, le=6)] = 1
    tolerance_divisor: Positive = 2
    superficial_base: Positive = 1
    mortal_base: Positive = 6
    mortal_gap: Positive = 5
    superficial_ob: Count = 1
    superficials_per_die: Positive = 3
    wound_dice: tuple[Count, Count, Count, Count] = (1, 2, 3, 4)
    steel_from: Severity = "light"
    hesitation_base: Count = 10

    # Gear
    weapons: Annotated[dict[Word, Pattern], Meta(max_length=100)] = {}
    armor: Annotated[dict[Word, Count], Meta(max_length=50)] = {}
    shields: Annotated[dict[Word, Count], Meta(max_length=50)] = {}
    roots: Annotated[
        dict[Word, Annotated[tuple[Stat, ...], Meta(min_length=1, max_length=3)]], Meta(max_length=100)
    ] = {}

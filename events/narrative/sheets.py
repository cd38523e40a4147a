"""The parts of a sheet that read the same in an encounter file, a command and the log."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Id = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9_-]*$(?!\n)", max_length=40)]
Key = Annotated[str, Meta(pattern=r"^[a-z0-9_]+$(?!\n)", max_length=60)]
Name = Annotated[str, Meta(min_length=1, max_length=80)]
Line = Annotated[str, Meta(max_length=200)]
Small = Annotated[int, Meta(ge=0, le=10)]
Signed = Annotated[int, Meta(ge=-10, le=10)]
Points = Annotated[int, Meta(ge=0, le=999)]
Threshold = Annotated[int, Meta(ge=1, le=999)]

Kind = Literal["combat", "driving", "debate", "plain"]
Band = Literal["engaged", "short", "medium", "long", "extreme"]
Characteristic = Literal["brawn", "agility", "intellect", "cunning", "willpower", "presence"]
Facet = Literal["strength", "flaw", "desire", "fear"]
Variant = Literal["source", "published"]
Lasts = Literal["check", "turn", "next_turn", "encounter"]


class Part(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Characteristics(Part, frozen=True):
    brawn: Small
    agility: Small
    intellect: Small
    cunning: Small
    willpower: Small
    presence: Small


class Modifier(Part, frozen=True, kw_only=True, omit_defaults=True):
    """A named change to checks, damage or defense. Rules, abilities, talents and the scene all speak in these."""

    name: Name
    boost: Small = 0
    setback: Small = 0
    difficulty: Signed = 0
    upgrade: Small = 0
    upgrade_difficulty: Small = 0
    downgrade: Small = 0
    downgrade_difficulty: Small = 0
    remove_setback: Small = 0
    success: Signed = 0
    advantage: Signed = 0
    damage: Signed = 0
    soak: Signed = 0
    melee_defense: Signed = 0
    ranged_defense: Signed = 0
    on: Literal["any", "combat", "melee", "ranged", "skill"] = "any"
    skills: Annotated[tuple[Key, ...], Meta(max_length=20)] = ()
    """With any, only checks of these skills."""
    characteristics: Annotated[tuple[Characteristic, ...], Meta(max_length=6)] = ()


class Weapon(Part, frozen=True, kw_only=True, omit_defaults=True):
    name: Name
    skill: Key
    damage: Points | Annotated[str, Meta(pattern=r"^[+-]?[0-9]{1,3}$(?!\n)")]
    """A number, or "+N" or "-N" to count from Brawn."""
    range: Band
    """ "engaged" makes it a melee weapon."""
    critical: Small = 0
    """0 for a weapon that cannot cause one."""
    qualities: Annotated[tuple[Line, ...], Meta(max_length=20)] = ()
    """As printed: "Pierce 2". An unknown one stays as text."""
    hands: Literal[0, 1, 2] | None = None
    """0 is always at hand, like claws. Left out, it follows from the skill."""
    fired: Points = 0
    """How much of its Limited Ammo is spent as it enters play. From then on, a `Use` holds this and `damaged`."""
    damaged: Points = 0


class Ability(Part, frozen=True, kw_only=True):
    name: Name
    cost: Literal["action", "maneuver", "nothing"] = "action"
    strain: Small = 0
    prepare: Small = 0
    uses: Small = 0
    """In one encounter, or 0 for no limit."""
    target: Literal["self", "ally", "foe"] = "self"
    effects: Annotated[tuple[Modifier, ...], Meta(max_length=4)] = ()
    condition: Literal["", "staggered", "immobilized", "disoriented"] = ""
    lasts: Lasts = "check"
    grants_action: bool = False
    heals_strain: Small = 0
    heals_wounds: Small = 0


class Traits(Part, frozen=True, kw_only=True):
    """What a sheet says of someone that needs no working out."""

    id: Id
    name: Name
    side: Name
    control: Literal["player", "gm"] = "player"
    tier: Literal["character", "minion", "rival", "nemesis"] = "character"
    count: Annotated[int, Meta(ge=1, le=50)] = 1
    """Minions in the group."""
    characteristics: Characteristics
    skills: Annotated[dict[Key, Small], Meta(max_length=100)] = {}
    group_skills: Annotated[tuple[Key, ...], Meta(max_length=100)] = ()
    skill_characteristics: Annotated[dict[Key, Characteristic], Meta(max_length=100)] = {}
    """The characteristic of each skill that the rules do not list, or that this combatant uses differently."""
    melee_defense: Small = 0
    ranged_defense: Small = 0
    adversary: Small = 0
    durable: Small = 0
    weapons: Annotated[tuple[Weapon, ...], Meta(max_length=30)] = ()
    abilities: Annotated[tuple[Ability, ...], Meta(max_length=30)] = ()
    talents: Annotated[tuple[Line, ...], Meta(max_length=100)] = ()
    gear: Annotated[tuple[Line, ...], Meta(max_length=100)] = ()
    crowd: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    """In a debate, how many listeners this stands for."""
    ready: bool = False
    """Initiative is rolled with Cool, not Vigilance."""
    notes: Annotated[str, Meta(max_length=4000)] = ""


class Profile(Traits, frozen=True, kw_only=True):
    """A sheet with every figure worked out."""

    soak: int
    wound_threshold: int
    """Of one minion, in a group."""
    strain_threshold: int


class Vehicle(Part, frozen=True, kw_only=True):
    id: Id
    name: Name
    silhouette: Small
    top_speed: Annotated[int, Meta(ge=0, le=5)]
    handling: Signed = 0
    defense: Small = 0
    armor: Points = 0
    hull_threshold: Threshold
    strain_threshold: Threshold
    skill: Key = "driving"
    weapons: Annotated[tuple[Weapon, ...], Meta(max_length=10)] = ()
    """Their damage is in vehicle points."""
    speed: Annotated[int, Meta(ge=0, le=5)] = 0
    hull: Points = 0
    strain: Points = 0
    criticals: Points = 0
    aboard: Annotated[tuple[Id, ...], Meta(max_length=60)] = ()
    """The first drives."""


class Options(Struct, frozen=True, kw_only=True, weakref=True):
    """The rules that an encounter is played by, every one stated."""

    extra_actions: bool
    aim: Variant
    movement: Variant
    prone: Variant
    action_strain: int
    maneuver_strain: int
    maneuver_limit: int
    move_squares: int
    short_squares: int
    medium_squares: int
    long_squares: int
    defense_cap: int
    melee_difficulty: int
    quality_cost: int
    failed_argument_strain: int
    chase_difficulty: int

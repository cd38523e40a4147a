"""What a trigger is, what it acts on, and how the triggers of one stage are run."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from tiltyard.domain.engine.api import Pick, Reason, Step, squashed, title
from tiltyard.domain.narrative.gear import Arm, qualities_of, rated
from tiltyard.domain.narrative.harm import spend_strain, strain_objection
from tiltyard.domain.narrative.scene import Ride, S, Scene
from tiltyard.events.narrative.effects import UseMarked
from tiltyard.events.narrative.sheets import Band, Profile
from tiltyard.events.narrative.standing import Combatant, Roll

Stage = Literal["declared", "pool_built", "rolled", "hit", "damage"]
Holder = Literal["rules", "weapon", "attacker", "target"]
Talents = tuple[tuple[str, ...], int]
"""A sheet's talents as printed, and its ranks of Adversary, which are a figure that the GM can adjust."""
REACT = "react"
"""The kind of prompt that offers a trigger to its holder."""


class Act(Struct):
    """What the triggers of a stage read and change. It lasts for one decision, and is no part of any state."""

    scene: Scene
    who: Combatant
    arm: Arm
    target: Combatant | Ride
    reasons: list[Reason]
    """The dice that the attack has gathered so far, or the damage of the hit."""


class Attack(Act):
    """At the stages declared, pool built and rolled."""

    band: Band
    second: Arm | None = None
    auto_fire: bool = False
    roll: Roll | None = None
    """Once it is rolled: the symbols, and who is struck."""
    wear: tuple[UseMarked, ...] = ()


class Hit(Act):
    """At the stages hit and damage, which each further hit and each victim of a blast go through anew."""

    soak: int
    """The soak, or a vehicle's armor, that nothing has pierced yet."""
    splash: int = 0
    """How many of a group a blast catches, or 0 if it is no blast."""
    stuns: bool = False

    @property
    def damage(self) -> int:
        return sum([reason.amount for reason in self.reasons])


class Trigger(NamedTuple):
    stage: Stage
    order: int
    """The lowest runs first. Equals run as the weapon or the sheet lists them."""
    holder: Holder
    name: str
    """The quality of the weapon, or the talent of the attacker or target. One held by the rules is always there."""
    effect: Callable[[Any, int], None]
    """Takes the stage's `Attack` or `Hit`, and the holder's ranks."""
    when: Callable[[Any], object] | None = None
    offered: bool = False
    """Its holder is asked whether to use it, and by default does not."""
    strain: int = 0
    """What using an offered one costs."""


def adds(rule: str, of: str, note: str, flat: int = 0) -> Callable[[Act, int], None]:
    """The effect that adds one `of` for each rank, or else a `flat` amount. A "{}" in the note is the ranks."""

    def effect(act: Act, ranks: int) -> None:
        act.reasons.append(Reason(rule, flat or ranks, of, note.format(ranks)))

    return effect


class Triggers:
    """A table of triggers, which remembers those that come into play between a weapon and two sheets."""

    def __init__(self, *rows: Trigger) -> None:
        self.rows = rows
        self._held = lru_cache(maxsize=4096)(self._find)

    def run(self, stage: Stage, act: Act, step: Step[S] | None) -> None:
        """With no `step` nobody can be asked, as when a pool is only shown, and every offer is declined."""
        target = act.target
        theirs = _talents(target.profile) if isinstance(target, Combatant) else ((), 0)
        for trigger, ranks in self._held(stage, act.arm.weapon.qualities, _talents(act.who.profile), theirs):
            if trigger.when and not trigger.when(act):
                continue
            if not trigger.offered or (step and _takes_offer(step, trigger, act)):
                trigger.effect(act, ranks)

    def _find(self, stage: Stage, printed: tuple[str, ...], own: Talents, theirs: Talents) -> list[tuple[Trigger, int]]:
        rows = {(row.holder, squashed(row.name)): row for row in self.rows if row.stage == stage}
        holdings: dict[Holder, Mapping[str, int]] = {
            "rules": {name: 1 for holder, name in rows if holder == "rules"},
            "weapon": {squashed(quality): ranks for quality, ranks in qualities_of(printed).items()},
            "attacker": _ranks(*own),
            "target": _ranks(*theirs),
        }
        found = [
            (rows[holder, name], ranks)
            for holder, held in holdings.items()
            for name, ranks in held.items()
            if ranks and (holder, name) in rows
        ]
        return sorted(found, key=lambda each: each[0].order)


def _talents(profile: Profile) -> Talents:
    return profile.talents, profile.adversary


def _ranks(printed: tuple[str, ...], adversary: int) -> dict[str, int]:
    return {**dict(map(rated, printed)), "adversary": adversary}


def _takes_offer(step: Step[S], trigger: Trigger, act: Act) -> bool:
    """Asks the trigger's holder, if they can pay for it, and takes the payment."""
    holder = act.target if trigger.holder == "target" else act.who
    if isinstance(holder, Ride):
        return False
    # An earlier trigger may have cost them strain since the act began.
    holder, name = step.play.game.who(holder.profile.id), title(trigger.name)
    combatant = holder.profile.id
    if holder.out or strain_objection(holder, trigger.strain):
        return False
    picks = (Pick("decline", "Let it go"), Pick("use", f"{name} ({trigger.strain} strain)" if trigger.strain else name))
    about = f"{trigger.stage}:{trigger.name}:{combatant}"
    picked = step.choose(combatant, REACT, about, f"{holder.profile.name} may use {name}.", picks)
    step.wait()
    if picked == "use":
        spend_strain(step.play, combatant, trigger.strain, Reason("ability", note=name))
    return picked == "use"

"""The turn's budget: actions, maneuvers, and the strain that buys more."""

from functools import lru_cache

from msgspec import Struct

from tiltyard.domain.engine.api import Reason, Refusal, count
from tiltyard.domain.narrative.character.figures import has, rating, strain_track, threshold
from tiltyard.domain.narrative.effects import end_effect
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.harm import spend_strain, suffer
from tiltyard.domain.narrative.scene import Objection, enforce
from tiltyard.domain.narrative.structured.state import P
from tiltyard.events.narrative.sheets import Options
from tiltyard.events.narrative.standing import Combatant, Track, Turn
from tiltyard.events.narrative.structured.turns import ActionExchanged, ActionGained, ActionTaken, ManeuverGained, Pay

PAYS: tuple[Pay, ...] = ("free", "strain", "action")
STRAINED_ACTION = 2

Allowance = tuple[int, int, int]
"""The three figures that a `Budget` gives for actions, or for maneuvers."""


class Budget(Struct, frozen=True):
    """What is left of a turn, and what more would cost."""

    combatant: str
    actions: int
    more_actions: int
    """How many can still be bought."""
    action_strain: int
    maneuvers: int
    """How many the limit still allows."""
    free_maneuvers: int
    maneuver_strain: int
    pays: tuple[Pay, ...]
    """The ways in which the next maneuver can be paid for, cheapest first."""
    text: str


def turn_of(who: Combatant) -> Turn:
    assert who.turn is not None
    return who.turn


def _staggered_objection(who: Combatant) -> Objection | None:
    return ("staggered", f"{the(who.profile):is} staggered, and can take no action.") if has(who, "staggered") else None


def immobilized_objection(who: Combatant) -> Objection | None:
    if has(who, "immobilized"):
        return "immobilized", f"{the(who.profile):is} immobilized, and can make no maneuver."
    return None


def action_objection(who: Combatant) -> Objection | None:
    turn = turn_of(who)
    if turn.actions_used >= turn.actions:
        return "no_action", f"{the(who.profile):has} used {count(turn.actions_used, 'action')}: none is left."
    return _staggered_objection(who)


def further_action_objection(who: Combatant) -> Objection | None:
    # The limit counts the free action and granted ones too.
    if turn_of(who).actions >= (agility := rating(who, "agility")):
        return "action_limit", f"{the(who.profile):has} Agility {agility}: no more actions this turn."
    return _staggered_objection(who)


def gain_action(play: P, combatant: str, reason: Reason) -> None:
    play.emit(ActionGained(combatant, turn_of(play.game.who(combatant)).actions + 1, reason))


def buy_action(play: P, who: Combatant) -> None:
    options, combatant = play.game.options, who.profile.id
    if not options.extra_actions:
        enforce(play, ("house_rule_off", "This table does not sell extra actions."))
    enforce(play, further_action_objection(who))
    spend_strain(play, combatant, options.action_strain, Reason("extra_action", note="another action"))
    gain_action(play, combatant, Reason("extra_action"))


def take_action(play: P, combatant: str, exchanged: bool = False) -> None:
    who = play.game.who(combatant)
    enforce(play, action_objection(who))
    if turn_of(who).actions_used >= turn_of(who).actions:
        gain_action(play, combatant, Reason("gm_ruling"))
    play.emit(ActionExchanged(combatant) if exchanged else ActionTaken(combatant))
    if not exchanged:
        suffer_for_action(play, combatant)


def suffer_for_action(play: P, combatant: str) -> None:
    """What an action costs the badly injured. It can lead to a roll, so it comes when nothing more can be refused."""
    if has(play.game.who(combatant), "strained_actions"):
        suffer(play, combatant, "strain", [Reason("critical_effect", STRAINED_ACTION, note="Barely standing")])


def maneuver_objection(options: Options, who: Combatant) -> Objection | None:
    if (made := turn_of(who).maneuvers) >= options.maneuver_limit:
        so_many = "two maneuvers" if made == 2 else count(made, "maneuver")
        return "maneuver_limit", f"{the(who.profile):has} already made {so_many}."
    return immobilized_objection(who)


def pay_for_maneuver(play: P, combatant: str, pay: Pay) -> None:
    """The caller's `ManeuverMade` counts it against the limit, and the caller calls `suffer_for_action`."""
    options, who = play.game.options, play.game.who(combatant)
    enforce(play, maneuver_objection(options, who))
    if pay == "action":
        take_action(play, combatant, exchanged=True)
    elif pay == "strain":
        spend_strain(play, combatant, options.maneuver_strain, Reason("second_maneuver", note="a maneuver"))
    elif not turn_of(who).free_maneuvers:
        cost = f"this one costs {options.maneuver_strain} strain or an action"
        if "maneuver_limit" not in play.waived:
            enforce(play, ("no_free_maneuver", f"{the(who.profile):has} no free maneuver left: {cost}."))
        play.emit(ManeuverGained(combatant))


def lose_aim(play: P, combatant: str) -> None:
    end_effect(play, combatant, "aim", "lost")


def _strain_to_spend(who: Combatant) -> int:
    profile = who.profile
    if profile.tier == "minion" or has(who, "no_strain"):
        return 0
    track = strain_track(profile)
    return max(threshold(profile, track) - int(getattr(who, track)), 0)


def budget_of(options: Options, who: Combatant) -> Budget:
    turn, spare = turn_of(who), _strain_to_spend(who)
    able = not has(who, "staggered")
    actions = turn.actions - turn.actions_used if able else 0
    more = max(rating(who, "agility") - turn.actions, 0) if able and options.extra_actions else 0
    if options.action_strain:
        more = min(more, spare // options.action_strain)
    maneuvers = 0 if has(who, "immobilized") else max(options.maneuver_limit - turn.maneuvers, 0)
    return _budget(
        who.profile.id,
        (actions, more, options.action_strain),
        (maneuvers, min(turn.free_maneuvers, maneuvers), options.maneuver_strain),
        spare >= options.maneuver_strain,
        strain_track(who.profile),
    )


@lru_cache(maxsize=4096)
def _budget(combatant: str, acting: Allowance, moving: Allowance, can_strain: bool, unit: Track) -> Budget:
    (actions, more, action_price), (maneuvers, free, maneuver_price) = acting, moving
    pays = tuple([pay for pay, has_it in zip(PAYS, (free, can_strain, actions), strict=True) if has_it and maneuvers])
    text = f"{count(actions, 'action')} and {count(free, 'free maneuver')} left."
    if more:
        text += f" Another action costs {action_price} {unit}."
    prices = [f"{maneuver_price} {unit}" if pay == "strain" else "an action" for pay in pays if pay != "free"]
    if prices and maneuvers > free:
        text += f" Another maneuver costs {' or '.join(prices)}."
    return Budget(combatant, *acting, *moving, pays, text)


def require_kind(play: P, what: str, *kinds: str) -> None:
    if play.game.kind not in kinds:
        raise Refusal("wrong_kind", f"There is no {what} in a {play.game.kind} scene. The GM can change its kind.")

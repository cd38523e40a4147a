"""Wounds, strain, fallen minions and critical injuries."""

from collections.abc import Sequence

from tiltyard.domain.engine.api import Reason
from tiltyard.domain.narrative.criticals import BY_D10, LOWERS, TABLE, critical_at, lasting_effects
from tiltyard.domain.narrative.effects import afflict, free_key, lay, lift, through_next_turn
from tiltyard.domain.narrative.structured.setup import MAX_HARM
from tiltyard.domain.narrative.structured.state import P
from tiltyard.events.narrative.checks import ChanceGiven, StoryPointsSet
from tiltyard.events.narrative.effects import FellProne, ItemReleased
from tiltyard.events.narrative.harm import (
    CameTo,
    CharacteristicLost,
    CriticalHealed,
    CriticalSuffered,
    DamageApplied,
    Healed,
    Incapacitated,
    MinionsCounted,
    ResolveShifted,
)
from tiltyard.events.narrative.sheets import Kind, Modifier, Profile
from tiltyard.events.narrative.standing import Combatant, Effect, Injury, Out, Track


def strain_track(profile: Profile) -> Track:
    return "wounds" if profile.tier in ("minion", "rival") else "strain"


def threshold(profile: Profile, track: Track) -> int:
    return profile.wound_threshold * profile.count if track == "wounds" else profile.strain_threshold


def standing_of(profile: Profile, wounds: int) -> int:
    if profile.tier != "minion":
        return 1
    return min(max(profile.count - (wounds - 1) // profile.wound_threshold, 0), profile.count)


def out_of(who: Combatant, kind: Kind) -> Out:
    """A threshold must be exceeded."""
    if who.out == "dead":
        return "dead"
    tracks: tuple[Track, ...] = ("wounds", strain_track(who.profile))
    for track in tracks:
        if getattr(who, track) > threshold(who.profile, track):
            return "gave_in" if kind == "debate" and track == tracks[1] else track
    return ""


def will_compromise(who: Combatant, kind: Kind) -> bool:
    track = strain_track(who.profile)
    return kind == "debate" and 2 * getattr(who, track) > threshold(who.profile, track)


def suffer(
    play: P, combatant: str, track: Track, reasons: Sequence[Reason], by: str = "", bonuses: Sequence[Reason] = ()
) -> None:
    """`bonuses` are to the critical, if this passes the wound threshold."""
    who = play.game.who(combatant)
    track = strain_track(who.profile) if track == "strain" else track
    amount, before, limit = max(sum(r.amount for r in reasons), 0), getattr(who, track), threshold(who.profile, track)
    total = min(before + amount, MAX_HARM)
    play.emit(DamageApplied(combatant, amount, track, total, limit, tuple(reasons), by))
    settle(play, combatant)
    if track == "wounds" and before <= limit < total and who.profile.tier != "minion" and play.game.kind != "debate":
        inflict_critical(play, combatant, [Reason("past_wounds", note="past the wound threshold"), *bonuses], by)


def heal(play: P, combatant: str, track: Track, amount: int, rule: str) -> None:
    before = getattr(play.game.who(combatant), track)
    amount = min(max(amount, 0), before)
    play.emit(Healed(combatant, amount, track, before - amount, rule))
    settle(play, combatant)


def settle(play: P, combatant: str) -> None:
    """Draws what follows from someone's wounds and strain as they now are."""
    who, kind = play.game.who(combatant), play.game.kind
    profile = who.profile
    if (standing := standing_of(profile, who.wounds)) != who.standing:
        play.emit(MinionsCounted(combatant, standing, who.standing, who.wounds, profile.wound_threshold))
    out = out_of(who, kind)
    if not out and will_compromise(who, kind) != who.compromising:
        track = strain_track(profile)
        play.emit(ResolveShifted(combatant, not who.compromising, getattr(who, track), threshold(profile, track)))
    if bool(out) != bool(who.out):
        play.emit(Incapacitated(combatant, out) if out else CameTo(combatant))


def inflict_critical(play: P, combatant: str, bonuses: Sequence[Reason], by: str = "", stated: int = 0) -> None:
    """`by` is the attacker, who throws the dice. A `stated` total is not rolled."""
    who = play.game.who(combatant)
    if who.out == "dead":
        return
    if who.profile.tier == "minion":
        suffer(play, combatant, "wounds", [Reason("minion_critical", who.profile.wound_threshold, note="a critical")])
        return
    roller = by or combatant
    if stated:
        reasons = [Reason("gm_ruling", stated, note="the GM's figure")]
    else:
        reasons = [Reason("critical_roll", play.roll(roller, ["d100"], "a critical injury").faces[0], note="d100")]
        reasons += bonuses
        if who.injuries:
            reasons.append(Reason("critical_roll", 10 * len(who.injuries), note="unhealed criticals"))
        if who.profile.durable:
            reasons.append(Reason("critical_roll", -10 * who.profile.durable, note="Durable"))
    roll = min(max(sum(reason.amount for reason in reasons), 1), TABLE[-1].up_to)
    line, lowered = critical_at(roll), None
    if line.name in LOWERS:
        lowered = BY_D10[play.roll(roller, ["d10"], "the characteristic that is lowered").faces[0] - 1]
    key, injury = free_key(who.injuries, "injury"), Injury(roll, line.name, line.severity, lowered)
    play.emit(CriticalSuffered(combatant, key, injury, line.does, tuple(reasons)))
    for effect_key, effect in lasting_effects(key, injury, play.game.round).items():
        lay(play, combatant, effect, effect_key)
    _strike_home(play, who, injury, by)


def _strike_home(play: P, who: Combatant, injury: Injury, by: str) -> None:
    """What an injury does once, at the moment that it is dealt."""
    combatant, name, rule = who.profile.id, injury.name, "critical_effect"
    match name:
        case "Grazed" | "Floored":
            if name == "Floored":
                knock_down(play, combatant)
            suffer(play, combatant, "strain", [Reason(rule, 1, note=name)])
        case "Slowed":
            lay(play, combatant, Effect(rule, Modifier(name=name), "last_slot", "turn_start", who.turns + 1))
        case "Jolted":
            disarm(play, combatant)
        case "Wrong-footed":
            lay(play, combatant, through_next_turn(who, rule, Modifier(name=name), "no_free_maneuver"))
        case "Unsteady":
            lay(play, combatant, Effect(rule, Modifier(name=name, setback=1), once=True))
        case "Disheartened" if not play.hidden:
            pass_story_point(play, who, rule)
        case "Reeling":
            afflict(play, combatant, "staggered", 1, rule)
        case "Stung":
            lay(play, combatant, Effect(rule, Modifier(name=name, difficulty=1), once=True))
        case "Wide open" if by:
            play.emit(ChanceGiven(by, "free_attack"))
        case "Scarred for life" if injury.characteristic:
            was = getattr(who.profile.characteristics, injury.characteristic)
            play.emit(CharacteristicLost(combatant, injury.characteristic, max(was - 1, min(was, 1))))
        case "Dead":
            play.emit(Incapacitated(combatant, "dead"))


def knock_down(play: P, combatant: str) -> None:
    if not play.game.who(combatant).prone:
        play.emit(FellProne(combatant))


def disarm(play: P, combatant: str) -> None:
    play.emit(*[ItemReleased(combatant, item, dropped=True) for item in play.game.who(combatant).held])


def pass_story_point(play: P, who: Combatant, rule: str) -> bool:
    """From the pool of whoever plays them to the other, if it holds one."""
    step = -1 if who.profile.control == "player" else 1
    players, gm = play.game.story_players + step, play.game.story_gm - step
    if min(players, gm) < 0:
        return False
    play.emit(StoryPointsSet(players, gm, rule, who.profile.id))
    return True


def heal_critical(play: P, combatant: str, key: str) -> None:
    who = play.game.who(combatant)
    play.emit(CriticalHealed(combatant, key, who.injuries[key].name))
    for effect_key in who.effects:
        if effect_key.startswith(f"{key}:"):
            lift(play, combatant, effect_key, "healed")
    if who.out == "dead" and who.injuries[key].name in ("Dead", "Dying"):
        play.emit(CameTo(combatant))
        settle(play, combatant)

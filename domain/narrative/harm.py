"""Wounds, strain, fallen minions and critical injuries."""

from collections.abc import Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import Play, Reason
from tiltyard.domain.narrative.character.figures import has, standing_of, strain_track, threshold
from tiltyard.domain.narrative.character.sheet import MAX_HARM
from tiltyard.domain.narrative.criticals import (
    CHARACTERISTIC_BY_D10,
    LOWERS_A_CHARACTERISTIC,
    TABLE,
    critical_at,
    lasting_effects,
)
from tiltyard.domain.narrative.effects import afflict, end_effect, free_key, start_effect
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.scene import Objection, S, enforce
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
    StrainSpent,
)
from tiltyard.events.narrative.sheets import Kind, Modifier
from tiltyard.events.narrative.standing import Combatant, Effect, Injury, Out, Track


def out_of(who: Combatant, kind: Kind) -> Out:
    """Why they are out of play, if they are. Reaching a threshold is not enough: it must be exceeded."""
    if who.out == "dead":
        return "dead"
    for_strain = strain_track(who.profile)
    tracks: tuple[Track, ...] = ("wounds", for_strain)
    for track in tracks:
        if getattr(who, track) > threshold(who.profile, track):
            return "gave_in" if kind == "debate" and track == for_strain else track
    return ""


def will_compromise(who: Combatant, kind: Kind) -> bool:
    track = strain_track(who.profile)
    return kind == "debate" and 2 * getattr(who, track) > threshold(who.profile, track)


def suffer(
    play: Play[S], combatant: str, track: Track, reasons: Sequence[Reason], by: str = "", bonuses: Sequence[Reason] = ()
) -> None:
    """Deals the sum of `reasons`. `bonuses` add to the critical that follows if it passes the wound threshold."""
    who = play.game.who(combatant)
    track = strain_track(who.profile) if track == "strain" else track
    amount, before, limit = max(sum(r.amount for r in reasons), 0), getattr(who, track), threshold(who.profile, track)
    total = min(before + amount, MAX_HARM)
    play.emit(DamageApplied(combatant, amount, track, total, limit, tuple(reasons), by))
    update_status(play, combatant)
    passes_wound_threshold = track == "wounds" and before <= limit < total
    if passes_wound_threshold and who.profile.tier != "minion" and play.game.kind != "debate":
        inflict_critical(play, combatant, [Reason("past_wounds", note="past the wound threshold"), *bonuses], by)


def heal(play: Play[S], combatant: str, track: Track, amount: int, rule: str) -> None:
    before = getattr(play.game.who(combatant), track)
    amount = min(max(amount, 0), before)
    play.emit(Healed(combatant, amount, track, before - amount, rule))
    update_status(play, combatant)


def update_status(play: Play[S], combatant: str) -> None:
    """Emits what follows from someone's wounds and strain: minions fall, resolve shifts, or they go out or come to."""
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


def inflict_critical(
    play: Play[S], combatant: str, bonuses: Sequence[Reason], by: str = "", stated: int = 0, old: bool = False
) -> None:
    """`by` is the attacker, who throws the dice. A `stated` total is not rolled. An `old` injury only lasts."""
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
    if line.name in LOWERS_A_CHARACTERISTIC:
        lowered = CHARACTERISTIC_BY_D10[play.roll(roller, ["d10"], "the characteristic that is lowered").faces[0] - 1]
    key, injury = free_key(who.injuries, "injury"), Injury(roll, line.name, line.severity, lowered)
    play.emit(CriticalSuffered(combatant, key, injury, line.does, tuple(reasons)))
    for effect_key, effect in lasting_effects(key, injury, play.game.round).items():
        start_effect(play, combatant, effect, effect_key)
    if not old or line.name == "Dead":
        _immediate_effect(play, who, key, injury, by)


def _immediate_effect(play: Play[S], who: Combatant, key: str, injury: Injury, by: str) -> None:
    """What an injury does once, at the moment that it is dealt."""
    combatant, name, rule = who.profile.id, injury.name, "critical_effect"
    brief = Effect(rule, Modifier(name=name), injuries=(key,))
    next_turn = who.turns + 1
    match name:
        case "Grazed" | "Floored":
            if name == "Floored":
                knock_down(play, combatant)
            suffer(play, combatant, "strain", [Reason(rule, 1, note=name)])
        case "Slowed":
            start_effect(play, combatant, replace(brief, condition="last_slot", until="turn_start", ends=next_turn))
        case "Jolted":
            disarm(play, combatant)
        case "Wrong-footed":
            start_effect(
                play, combatant, replace(brief, condition="no_free_maneuver", until="turn_end", ends=next_turn)
            )
        case "Unsteady":
            start_effect(play, combatant, replace(brief, modifier=Modifier(name=name, setback=1), once=True))
        case "Disheartened" if not play.hidden:
            pass_story_point(play, who, rule)
        case "Reeling":
            afflict(play, combatant, "staggered", 1, rule, injury=key)
        case "Stung":
            start_effect(play, combatant, replace(brief, modifier=Modifier(name=name, difficulty=1), once=True))
        case "Wide open" if by:
            play.emit(ChanceGiven(by, "free_attack"))
        case "Scarred for life" if injury.characteristic:
            was = getattr(who.profile.characteristics, injury.characteristic)
            play.emit(CharacteristicLost(combatant, injury.characteristic, max(was - 1, min(was, 1))))
        case "Dead":
            play.emit(Incapacitated(combatant, "dead"))


def knock_down(play: Play[S], combatant: str) -> None:
    if not play.game.who(combatant).prone:
        play.emit(FellProne(combatant))


def disarm(play: Play[S], combatant: str) -> None:
    play.emit(*[ItemReleased(combatant, item, dropped=True) for item in play.game.who(combatant).held])


def pass_story_point(play: Play[S], who: Combatant, rule: str) -> bool:
    """Moves a point from the pool of whoever plays them to the other pool. False if theirs is empty."""
    step = -1 if who.profile.control == "player" else 1
    players, gm = play.game.story_players + step, play.game.story_gm - step
    if min(players, gm) < 0:
        return False
    play.emit(StoryPointsSet(players, gm, rule, who.profile.id))
    return True


def _outlasts_one_injury(who: Combatant, effect: Effect) -> bool:
    """A stagger may have other causes too. It then only loses the turn that the injury added."""
    turns_ahead = effect.ends - who.turns
    has_other_causes = effect.rule != "critical_effect" or len(effect.injuries) > 1
    return turns_ahead > 1 or (turns_ahead == 1 and who.turn is not None and has_other_causes)


def heal_critical(play: Play[S], combatant: str, key: str) -> None:
    who = play.game.who(combatant)
    play.emit(CriticalHealed(combatant, key, who.injuries[key].name))
    for effect_key, effect in who.effects.items():
        if key in effect.injuries and _outlasts_one_injury(who, effect):
            others = tuple(other for other in effect.injuries if other != key)
            start_effect(play, combatant, replace(effect, ends=effect.ends - 1, injuries=others), effect_key)
        elif key in effect.injuries or effect_key.startswith(f"{key}:"):
            end_effect(play, combatant, effect_key, "healed")
    if who.out == "dead" and who.injuries[key].name in ("Dead", "Dying"):
        play.emit(CameTo(combatant))
        update_status(play, combatant)


def strain_objection(who: Combatant, amount: int) -> Objection | None:
    profile = who.profile
    if not amount:
        return None
    if profile.tier == "minion":
        return "minions_cannot_pay", f"Minions cannot spend strain, so {profile.name} cannot pay for that."
    if has(who, "no_strain"):
        return "cannot_spend_strain", f"{the(profile):has} a critical injury, and cannot spend strain."
    track = strain_track(profile)
    now, limit = getattr(who, track), threshold(profile, track)
    if now + amount > limit:
        return "strain_threshold", f"{the(profile):has} {now} {track} of {limit}: {amount} more would pass it."
    return None


def spend_strain(play: Play[S], combatant: str, amount: int, reason: Reason) -> None:
    who = play.game.who(combatant)
    enforce(play, strain_objection(who, amount))
    if amount:
        track = strain_track(who.profile)
        play.emit(StrainSpent(combatant, amount, track, getattr(who, track) + amount, reason))
        update_status(play, combatant)

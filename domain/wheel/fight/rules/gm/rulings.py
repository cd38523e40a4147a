"""The GM sets a fighter's values, or calls for a test."""

from msgspec.structs import replace

from tiltyard.domain.engine.api import Reason, Refusal
from tiltyard.domain.wheel import checks
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.rules import harm, position, roster
from tiltyard.domain.wheel.fight.rules.gm import counts
from tiltyard.domain.wheel.fight.state import Fight, P, pair_key
from tiltyard.domain.wheel.roster import known_fighter, name_apart
from tiltyard.domain.wheel.rulings import adjusted, given, recover, revived, set_character
from tiltyard.domain.wheel.sheets import upkeep
from tiltyard.domain.wheel.wounds import downfall
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Fighter, Profile
from tiltyard.events.wheel.events import FighterCameTo, ScriptUnlocked

_RULED = Reason("gm_sets")


def adjust(play: P, command: cmd.Adjust) -> None:
    fight, who, emitted = play.game, command.combatant, len(play.events)
    command = counts.worked_in(fight, command)
    profile, fighter = adjusted(fight, command)
    if profile.name != fight.name(who):
        profile = replace(profile, name=name_apart(play, who, profile.name))
    fighter = _with_footing(fight, fighter, command)
    recovers = rises_by(command, profile, fighter)
    set_character(play, who, profile, revived(fight, fighter) if recovers else fighter)
    if recovers:
        position.pair_off(play, [who])
    for other in fight.engaged(who):
        if fight.profiles[other].side == profile.side:
            position.set_aside(play, who, other, "gm_sets")
    for foe, how in (command.advantage or {}).items():
        _set_advantage(play, who, known_fighter(fight, foe), how)
    if command.out and command.out != fighter.out:
        harm.put_out(play, who, command.out, _RULED)
    elif command.out is None and (command.wounds or command.stats or command.locks):
        harm.count_casualties(play, [who])
    if command.enters:
        roster.set_entrance(play, who, command.enters)
    if len(play.events) == emitted:
        raise Refusal("no_change", f"That changes nothing about {profile.name}.")
    _follow_the_sides(play, who, fight)


def recover_and_pair(play: P, command: wheel_cmd.Recover) -> None:
    before = play.game
    recover(play, command)
    _follow_the_sides(play, command.combatant, before)


def _follow_the_sides(play: P, who: str, before: Fight) -> None:
    """A fighter who has come, gone or changed sides finds a foe, and so do those whom that leaves with none.

    Once the volleys have begun, attacks make the pairs, and an action whose target has gone turns on another.
    """
    fight = play.game
    has_turned = fight.profiles[who].side != before.profiles[who].side
    has_come_or_gone = fight.takes_part(who) != before.takes_part(who) and not fight.fighters[who].out
    if fight.volley or not play.table.under_way or not (has_turned or has_come_or_gone):
        return
    position.pair_off(play, [each for each in (who, *before.engaged(who)) if not fight.fighters[each].fleeing])
    if has_turned and fight.progress[who].ready:
        play.emit(ScriptUnlocked(who))


def rises_by(command: cmd.Adjust, profile: Profile, fighter: Fighter) -> bool:
    """Whether the ruling takes away the wounds that had put the fighter out. The others are as it leaves them."""
    sets_cause = command.out is None and (command.wounds is not None or command.stats is not None)
    return sets_cause and fighter.out in ("incapacitated", "dying") and not downfall(profile, fighter)


def edit_sheet(play: P, command: wheel_cmd.EditSheet) -> None:
    """Whether the fighter's wounds put them out depends on their stats, and so follows those."""
    upkeep.edit_sheet(play, command)
    if not command.stats:
        return
    fight, who = play.game, command.combatant
    profile, fighter = fight.profiles[who], fight.fighters[who]
    if fighter.out == "incapacitated" and not downfall(profile, fighter):
        play.emit(FighterCameTo(who, fight.entry_exchange()))
        if play.table.under_way:
            position.pair_off(play, [who])
    harm.count_casualties(play, [who])


def _with_footing(fight: Fight, fighter: Fighter, command: cmd.Adjust) -> Fighter:
    """With the values that only a Fight! sets."""
    locks = fighter.locks | {known_fighter(fight, holder): dice for holder, dice in (command.locks or {}).items()}
    if command.combatant in locks:
        raise Refusal("bad_value", "A fighter cannot hold a Lock on themselves.")
    fighter = replace(
        fighter,
        **given(command, "stance", "down", "lost_actions", "reaction"),
        hesitation=fighter.hesitation if command.hesitating is None else command.hesitating,
        locks={holder: dice for holder, dice in locks.items() if dice},
    )
    return revived(fight, fighter) if command.out == "" else fighter


def _set_advantage(play: P, who: str, foe: str, how: str) -> None:
    fight = play.game
    if pair_key(who, foe) not in fight.pairs:
        raise Refusal("not_engaged", f"{fight.name(who)} and {fight.name(foe)} are not engaged. Pair them first.")
    holder, other = (foe, who) if how == "ceded" else (who, foe)
    play.emit(ev.AdvantageTaken(holder, other, _RULED, held=how != "neither"))


def improvise(play: P, command: wheel_cmd.Improvise) -> None:
    checks.call(play, command)
    # Before the start and after the end no steps are played, so the test is rolled here.
    while play.game.checks and not play.table.under_way:
        resolve_check(play)


def resolve_check(play: P) -> None:
    harm.count_casualties(play, checks.resolve(play))

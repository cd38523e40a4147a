"""One move of a script: what it costs, what gear it needs, whom it is aimed at, and its particulars."""

from msgspec.structs import replace

from tiltyard.domain.engine.api import Refusal, key_of, suggest
from tiltyard.domain.wheel.character import gear, ratings
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS, name_of, needs_foe
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.domain.wheel.scripting import Forbid
from tiltyard.events.wheel.characters import Profile, Weapon
from tiltyard.events.wheel.moves import Move

NEED_GEAR = ("great_strike", "block_and_strike", "lock", "throw")


def gear_refusal(profile: Profile, weapon: Weapon, action: str) -> tuple[str, str] | None:
    """The code and the message that forbid this action with this weapon in hand, if any do."""
    if action == "great_strike" and profile.shield:
        return "two_hands", f"Great Strike takes both hands, and {profile.name} carries a shield."
    if action == "block_and_strike" and not (profile.shield or profile.two_weapons):
        return "shield_needed", "Block and Strike needs a shield or two-weapon training."
    if action in ("lock", "throw") and weapon.name != gear.FIST and (profile.shield or weapon.hands == 2):
        return "free_hand", f"{name_of(action)} needs a free hand, and {profile.name} has none."
    return None


def cost_of(fight: Fight, action: str) -> int:
    return fight.options.costs.get(action, ACTIONS[action].cost)


def draw_cost(fight: Fight, who: str, weapon: Weapon) -> int:
    readied = weapon.readied and weapon.name not in fight.fighters[who].dropped
    return fight.options.readied_cost if readied else cost_of(fight, "draw_weapon")


def action_of(move: Move) -> str:
    """The id of the move's action, however it is spelled."""
    action = move.action if move.action in ACTIONS else key_of(move.action)
    if action not in ACTIONS:
        raise Refusal("no_such_action", f"{move.action!r} is not an action. {suggest(action, ACTIONS)}")
    return action


def first_action(fight: Fight, who: str, written: Move, weapon: Weapon, forbid: Forbid) -> Move:
    """A move's first action, with only the fields that it uses and nothing left to guess."""
    profile, action = fight.profiles[who], action_of(written)
    if refusal := gear_refusal(profile, weapon, action):
        forbid(*refusal)
    move = Move(action, written.target, cost=cost_of(fight, action))
    if action == "change_stance":
        is_defensive = fight.fighters[who].stance == "defensive"
        move = replace(move, stance=written.stance or ("neutral" if is_defensive else "defensive"))
    elif action == "great_strike":
        move = replace(move, bonus=written.bonus or "damage")
    elif action in ("push", "lock"):
        brawling, power = (
            ratings.exponent(profile.skills.get("brawling", "0")),
            ratings.exponent(profile.stats["power"]),
        )
        move = replace(move, ability=written.ability or ("brawling" if brawling >= power else "power"))
    elif action == "charge":
        move = replace(move, tackle=written.tackle)
    elif action == "draw_weapon":
        drawn = _weapon_to_draw(profile, written.weapon, weapon)
        move = replace(move, weapon=drawn.name, cost=draw_cost(fight, who, drawn))
    elif action == "physical_action":
        move = replace(move, what=written.what)
    elif action == "assess":
        if written.cost > fight.options.assess_limit:
            forbid("assess_limit", f"An Assess takes {fight.options.assess_limit} actions at most.")
        move = replace(move, what=written.what, cost=max(written.cost, move.cost))
    if written.persona and ACTIONS[action].rolls and move.stance != "aggressive":
        move = replace(move, persona=min(written.persona, fight.options.persona_limit))
    target = _target(fight, who, move)
    return move if target == move.target else replace(move, target=target)


def later_action(fight: Fight, who: str, begun: Move, written: Move) -> Move:
    """A move's next action. It can change nothing about the move, but for a target who is no longer faced."""
    if begun.target and written.target not in ("", begun.target):
        if not can_turn(fight, who, begun):
            raise Refusal("one_move", f"The actions of one {name_of(begun.action)} have one target.")
        begun = replace(begun, target=_target(fight, who, replace(begun, target=written.target)))
    if begun.bonus and written.bonus not in (None, begun.bonus):
        raise Refusal("one_move", "A Great Strike's bonus is chosen on its first action.")
    return replace(begun, part=begun.part + 1)


def can_turn(fight: Fight, who: str, begun: Move) -> bool:
    """Whether the rest of a move can have another target. One from the last exchange follows a new pairing."""
    if begun.target in fight.allies(who):
        return False
    is_carried_over = begun == fight.tempos[who].begun
    return not fight.reaches(who, begun.target) or (is_carried_over and begun.target not in fight.engaged(who))


def _weapon_to_draw(profile: Profile, name: str, in_hand: Weapon) -> Weapon:
    if not name:
        return next((each for each in profile.weapons.values() if each.name not in (in_hand.name, gear.FIST)), in_hand)
    if found := gear.known(name, profile.weapons):
        return profile.weapons.get(name, found[1])
    raise Refusal("no_such_weapon", f"{profile.name} has no {name!r}. {suggest('', profile.weapons)}")


def _target(fight: Fight, who: str, move: Move) -> str:
    """The target that the move names, or the only one that it can mean."""
    friendly = ACTIONS[move.action].target == "ally"
    if not (friendly or needs_foe(move)):
        return ""
    if not friendly and fight.reaches(who, move.target):
        return move.target
    name, among = name_of(move.action), fight.allies(who) if friendly else fight.foes(who)
    if move.target in among:
        return move.target
    if not move.target:
        likely = among if friendly else [foe for foe in fight.engaged(who) if foe in among] or among
        if len(likely) == 1:
            return likely[0]
        if likely:
            raise Refusal("target_needed", f"{name} has one target. {suggest('', among)}")
        if move.action == "change_stance":
            return ""
        raise Refusal("no_target", f"{name} needs {'an ally' if friendly else 'a foe in reach'}, and there is none.")
    if move.target not in fight.fighters:
        raise Refusal("no_target", f"There is no fighter {move.target!r}. {suggest(move.target, among)}")
    whom = fight.name(move.target)
    if not fight.takes_part(move.target):
        raise Refusal("no_target", f"{whom} is not in the fight.")
    if friendly or fight.profiles[move.target].side == fight.profiles[who].side:
        raise Refusal("no_target", f"{name} is aimed at {'an ally' if friendly else 'a foe'}, and {whom} is not one.")
    raise Refusal("out_of_reach", f"{whom} has disengaged, and is out of reach until someone engages again.")

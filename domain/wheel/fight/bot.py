"""How a bot fights, from the view and its prompt alone. It mostly strikes, so that fights end."""

from random import Random

from tiltyard.domain.engine.api import AnyPrompt, Command
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.character import gear
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.prompts.details import ForfeitDetail, Limits, ScriptDetail
from tiltyard.domain.wheel.fight.rules.scripts import strikes_after
from tiltyard.domain.wheel.fight.view import FightView
from tiltyard.domain.wheel.prompts import ChoiceDetail
from tiltyard.domain.wheel.scripting import laid_out
from tiltyard.events.wheel.moves import Move

_WEIGHTS = {
    "strike": 40,
    "great_strike": 8,
    "block_and_strike": 14,
    "block": 9,
    "avoid": 7,
    "counterstrike": 7,
    "feint": 3,
    "beat": 2,
    "disarm": 1,
    "push": 3,
    "lock": 3,
    "throw": 1,
    "charge": 3,
    "change_stance": 2,
    "disengage": 0.3,
    "assess": 0.2,
    "intimidate": 0.5,
    "command": 0,
    "wait": 0.01,
}
_REACTION_WEIGHTS = (16, 1, 6, 0.3)
"""Stand, fall, run and swoon."""
_AT_RANDOM = ("split", "artha", "boost", "help", "offer")
_GRAPPLING = ("lock", "throw")
_ALL_OUT_FROM = 12
"""From this exchange a bot stops defending, or two in good armor would never finish."""


def tactics(view: FightView, prompt: AnyPrompt, rng: Random) -> Command:
    who, detail = prompt.combatant, prompt.detail
    if isinstance(detail, ScriptDetail):
        spread = rng.choice(detail.spreads)
        return wheel_cmd.Script(combatant=who, volleys=laid_out(_moves(view, who, detail.limits, spread, rng), spread))
    if isinstance(detail, ForfeitDetail):
        return _forfeit(view, who, detail, rng) or prompt.default
    assert isinstance(detail, ChoiceDetail)
    ids = [pick.id for pick in detail.picks]
    if prompt.kind == "hesitate":
        return cmd.Choose(combatant=who, pick=rng.choices(ids, _REACTION_WEIGHTS)[0])
    if prompt.kind in _AT_RANDOM or (prompt.kind == "spend" and rng.random() < 0.5):
        return cmd.Choose(combatant=who, pick=rng.choice(ids))
    if prompt.kind == "position" and view.fighters[who].toll.dice and rng.random() < 0.2:
        return cmd.Choose(combatant=who, pick="disengage")
    return prompt.default


def _weights(view: FightView, who: str, limits: Limits, foe: str) -> dict[str, float]:
    fighter, skills = view.fighters[who], view.profiles[who].skills
    weights = {action: weight for action, weight in _WEIGHTS.items() if action not in limits.barred}
    factors: dict[str, float] = {"avoid": 0 if fighter.stance == "aggressive" else 4 if fighter.locks else 1}
    if foe:
        armored = sum(piece.left for piece in view.fighters[foe].armor.values()) >= 18
        pinned = who in view.fighters[foe].locks
        factors |= {"lock": 8 if pinned else 3 if armored else 1, "throw": 6 if "boxing" in skills else 1}
        if any(pair.advantage == foe and who in (pair.combatant, pair.foe) for pair in view.pairs.values()):
            factors |= {"beat": 3, "charge": 3}
    if view.exchange >= _ALL_OUT_FROM:
        factors |= {"block": 0.2, "counterstrike": 0.2, "great_strike": 3, "lock": 10}
    if "command" in skills and any(view.fighters[ally].hesitation > 1 for ally in limits.allies):
        weights["command"] = 30
    return {action: weight * factors.get(action, 1) for action, weight in weights.items()}


def _moves(view: FightView, who: str, limits: Limits, spread: tuple[int, ...], rng: Random) -> list[Move]:
    fighter, weapons, actions = view.fighters[who], view.profiles[who].weapons, view.reference.actions
    foe = rng.choice(limits.engaged or limits.targets or ("",))
    weights, speed = _weights(view, who, limits, foe), limits.speed
    moves = list(limits.finish)
    if actions["wait"].cost == 1:
        moves += [Move("wait")] * limits.lost
    if fighter.down and not any(move.action == "get_up" for move in moves):
        moves += [Move("get_up")] * actions["get_up"].cost
    weapon = next((move.weapon for move in moves if move.weapon), "")
    favourite = next(iter(weapons))
    if not weapon and fighter.weapon == gear.FIST and favourite != gear.FIST:
        weapon = favourite
        moves += [Move("draw_weapon", weapon=weapon)] * limits.draws[weapon]
    if weapon:
        speed = drawn.speed if (drawn := weapons.get(weapon)) and drawn.speed != "X" else speed
        weights = {action: weight for action, weight in weights.items() if action not in _GRAPPLING}
    run = limits.strikes
    for move in moves:
        run = strikes_after(run, move)
    starts = (0, spread[0], spread[0] + spread[1])
    while (left := sum(spread) - len(moves)) > 0:
        legal = [
            name
            for name in weights
            if not (actions[name].strike and speed is not None and run >= speed)
            and not (actions[name].first and len(moves) not in starts)
            and (actions[name].cost <= left or left == sum(spread) or name == "wait")
        ]
        action = rng.choices(legal, [weights[name] for name in legal])[0]
        moves += [_move(view, who, action, foe, limits, rng)] * actions[action].cost
        run = run + 1 if actions[action].strike else 0
    return moves


def _move(view: FightView, who: str, action: str, foe: str, limits: Limits, rng: Random) -> Move:
    if action == "change_stance":
        neutral = view.fighters[who].stance == "neutral"
        return Move(action, foe, stance=rng.choice(("aggressive", "defensive")) if neutral else "neutral")
    if action == "command":
        return Move(action, max(limits.allies, key=lambda ally: view.fighters[ally].hesitation))
    if action == "great_strike":
        return Move(action, foe, bonus="va" if view.fighters[foe].armor else "damage")
    return Move(action, foe if view.reference.actions[action].target == "foe" else "")


def _forfeit(view: FightView, who: str, detail: ForfeitDetail, rng: Random) -> Command | None:
    """Now and then a wounded bot gives up its last action to turn its next into a Block."""
    spots = [(volley, n, move) for volley, moves in detail.volleys.items() for n, move in enumerate(moves, 1)]
    simple = all(move.cost == 1 for _, _, move in spots) and view.reference.actions["block"].cost == 1
    if not (simple and detail.limits.targets and view.fighters[who].wounds and rng.random() < 0.3):
        return None
    if detail.why_not[-1][0]:
        return None
    change, give_up = (cmd.Spot(volley=volley, action=n) for volley, n, _ in (spots[0], spots[-1]))
    return cmd.Forfeit(combatant=who, give_up=give_up, change=change, to=Move("block", detail.limits.targets[0]))

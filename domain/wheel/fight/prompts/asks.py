"""Who must write a script or make a choice, and how each is put to them."""

from tiltyard.domain.engine.api import AnyPrompt, Ask, Choice, count
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel import scripting
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.prompts.choices import wording
from tiltyard.domain.wheel.fight.prompts.details import ForfeitDetail, ScriptDetail, limits
from tiltyard.domain.wheel.fight.prompts.drafts import why_not_forfeit
from tiltyard.domain.wheel.fight.rules import scripts
from tiltyard.domain.wheel.fight.state import Fight
from tiltyard.domain.wheel.prompts import choice_asks, choice_prompt
from tiltyard.domain.wheel.roster import group_of
from tiltyard.domain.wheel.scripting import spreads

KINDS = {
    "script": "your standing script is played, or else you only defend",
    "forfeit": "you keep your script as it is",
    **cmd.CHOICES,
}
ORDERS = ("forfeit", "position", "help", "boost", "offer", "obstacle")


def asks(fight: Fight) -> list[Ask]:
    found = choice_asks(fight)
    if fight.waits_for_held_back():
        return found
    everyone = fight.profiles, fight.fighters, fight.pairs, fight.apart
    for who in scripting.unready(fight):
        basis = everyone, fight.tempos[who], fight.progress[who], fight.scripts.get(who), fight.standing.get(who)
        found.append(Ask("script", who, f"e{fight.exchange}", basis=basis))
    return found + [Ask("forfeit", who, f"e{fight.exchange}v{fight.volley}", private=True) for who in fight.may_forfeit]


def prompt(fight: Fight, ask: Ask) -> AnyPrompt:
    who = ask.combatant
    if ask.kind == "script":
        actions = fight.fighters[who].toll.reflexes
        detail = ScriptDetail(
            actions,
            spreads(actions),
            limits(fight, who),
            last=scripts.for_this_exchange(fight, who, fight.progress[who].last),
            group=group_of(fight, who),
            standing=scripts.for_this_exchange(fight, who, fight.standing.get(who) or ()),
            unlocked=scripts.unlocked(fight, who),
        )
        return ask.prompt(
            f"Script {fight.name(who)}'s {count(actions, 'action')} for exchange {fight.exchange}.",
            wheel_cmd.Script(combatant=who, volleys=scripts.default_script(fight, who)),
            detail=detail,
        )
    if ask.kind == "forfeit":
        keep = cmd.KeepScript(combatant=who)
        return ask.prompt(
            f"Before volley {fight.volley + 1}, does {fight.name(who)} forfeit one action to change another?",
            keep,
            (Choice("Keep the script", keep),),
            ForfeitDetail(fight.unrevealed(who), limits(fight, who), why_not_forfeit(fight, who)),
        )
    return choice_prompt(fight, ask, cmd.Choose, wording(fight, fight.choice(ask.mark)))

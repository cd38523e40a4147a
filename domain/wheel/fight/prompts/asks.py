"""Who must write a script or make a choice, and how each is put to them."""

from tiltyard.domain.engine.api import AnyPrompt, Ask, Choice, Command, count
from tiltyard.domain.wheel.character import ratings
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.prompts.details import ChoiceDetail, ForfeitDetail, ScriptDetail, limits
from tiltyard.domain.wheel.fight.rules import scripts
from tiltyard.domain.wheel.fight.state import Fight

KINDS = {
    "script": "your standing script is played, or else you only defend",
    "forfeit": "you keep your script as it is",
    **cmd.CHOICES,
}
ORDERS = ("forfeit", "position", "help", "boost", "offer", "obstacle")


def asks(fight: Fight) -> list[Ask]:
    found = [Ask(o.choice.kind, o.choice.combatant, str(o.number), o.choice.gm) for o in fight.offers.values()]
    field = fight.profiles, fight.fighters, fight.pairs, fight.apart
    for who in scripts.unready(fight):
        basis = field, fight.tempos[who], fight.scripts.get(who), fight.standing.get(who)
        found.append(Ask("script", who, f"e{fight.exchange}", basis=basis))
    return found + [Ask("forfeit", who, f"e{fight.exchange}v{fight.volley}", private=True) for who in fight.may_forfeit]


def prompt(fight: Fight, ask: Ask) -> AnyPrompt:
    who = ask.combatant
    if ask.kind == "script":
        actions = fight.fighters[who].toll.reflexes
        last = scripts.reusable(fight, who, fight.tempos[who].last)
        return ask.prompt(
            f"Script {fight.name(who)}'s {count(actions, 'action')} for exchange {fight.exchange}.",
            cmd.Script(combatant=who, volleys=scripts.default_script(fight, who)),
            detail=ScriptDetail(actions, ratings.spreads(actions), limits(fight, who), last),
        )
    if ask.kind == "forfeit":
        keep = cmd.KeepScript(combatant=who)
        return ask.prompt(
            f"Before volley {fight.volley + 1}, does {fight.name(who)} forfeit one action to change another?",
            keep,
            (Choice("Keep the script", keep),),
            ForfeitDetail(fight.unrevealed(who), limits(fight, who)),
        )
    choice = fight.choice(ask.mark)
    choices = tuple(Choice[Command](pick.label, cmd.Choose(combatant=who, pick=pick.id)) for pick in choice.picks)
    default = cmd.Choose(combatant=who, pick=choice.default)
    return ask.prompt(choice.text, default, choices, ChoiceDetail(choice.picks, choice.pool))

"""The tapper finds faults that the page once had, when it is served a module with the fix taken out."""

import re
from dataclasses import dataclass

import pytest

from tests.live import ROOT
from tests.web.tapper.evening import Plan, evening

MOST_STEPS = 1000
"""A run ends at its first find, which is far sooner."""


@dataclass(frozen=True)
class Relapse:
    module: str
    fix: str
    instead: str
    example: str
    favourite: str
    found: str
    """A pattern for the fault that the tapper must report."""

    def source(self):
        source = (ROOT / "clients/web" / self.module).read_text()
        assert source.count(self.fix) == 1, (
            f"{self.module} no longer has {self.fix!r}: say here what now holds that fix"
        )
        return source.replace(self.fix, self.instead)


RELAPSES = {
    "a double tap lands on what appears": Relapse(
        module="main.js",
        fix="guardTaps();",
        instead="",
        example="alley",
        favourite="^(Attack|Take the slot)",
        found="^stray tap",
    ),
    "the Lock button is out of sight": Relapse(
        module="main.js",
        fix="keepMainBarInSight();",
        instead="",
        example="melee",
        favourite="^(Feint|Clear)",
        found='^main button: .*"Lock .* is (off the screen|covered)',
    ),
    "saving Adjust erases a wound": Relapse(
        module="wheel/fight/gm/adjust.js",
        fix="initial: untouched,",
        instead="""initial({ view }, who) {
            const { wounds, artha } = view.game.fighters[who];
            return { ...untouched(), edits: { wounds, artha } };
        },""",
        example="duel",
        favourite="^(Rulings|Adjust)",
        found=r"^differs: No field for \w+ was changed",
    ),
    "Unlock on another device gives an older draft": Relapse(
        module="wheel/fight/script/draft.js",
        fix="saved.prompt !== prompt.id",
        instead="!saved.slots.length",
        example="melee",
        favourite="^(Suggest|Lock the script|Unlock$)",
        found="^differs: After Unlock",
    ),
    "strain is paid though an action was picked": Relapse(
        module="narrative/structured/turn/maneuvers.js",
        fix="combatant: prompt.combatant, pay }",
        instead="combatant: prompt.combatant, pay: fields.pay ?? pay }",
        example="alley",
        favourite="^(Take the slot|Aim|An action)$",
        found='^differs: "Pay with" showed',
    ),
    "a maneuver is offered and then refused": Relapse(
        module="narrative/structured/turn/more-maneuvers.js",
        fix="if (!ways.length) {",
        instead="""if (!fields.length)
            return menuItem(ICONS[name], label, does, declared(table, prompt, { maneuver: name }).send);
        if (!ways.length) {""",
        example="alley",
        favourite="^(Take the slot|More…|Dismount )",
        found='^refused: "Dismount',
    ),
}


@pytest.mark.parametrize("relapse", RELAPSES.values(), ids=RELAPSES)
def test_a_fault_is_found_when_its_fix_is_taken_out(browser, relapse):
    source = relapse.source()

    def serve_it(context):
        context.route(f"**/{relapse.module}", lambda route: route.fulfill(body=source, content_type="text/javascript"))

    plan = Plan(relapse.example, "phone", seed=1, steps=MOST_STEPS, favourite=relapse.favourite)
    with evening(browser, plan, prepare=serve_it) as run:
        fault = next((each for each in run.faults() if re.search(relapse.found, str(each))), None)
    assert fault, f"It was not found in {MOST_STEPS} steps."
    print(fault)
    assert f"--seed 1 --steps {run.step}" in str(fault)
    assert fault.screenshot.stat().st_size > 0

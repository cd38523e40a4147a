"""The driver that the forms' tests rely on must itself notice a field that does nothing, or that has no case."""

import pytest

from tests.web.forms import Case, Form, Having, changes, check_form
from tests.web.kit import LAPTOP

FORM = """async () => {
    const { h, bind, fold, openSheet, segmented, selectField, stepper, textField, toggle } = await import("./kit.js");
    const { several } = await import("./wheel/fields.js");
    const doc = (window.doc = { name: "", dice: 1, lasts: "turn", helpers: ["bren"], weapon: { skill: "axe" } });
    openSheet("A form", () => [
        textField("Name", bind(doc, "name"), { hint: "Any words." }),
        stepper("Dice", bind(doc, "dice"), { min: -3 }),
        segmented("Lasts", bind(doc, "lasts"), ["turn", "round"]),
        fold("More", several("Helpers", bind(doc, "helpers"), [["aldo", "Aldo"], ["bren", "Bren"]])),
        h("div", { role: "group", "aria-label": "Weapon 1" },
            selectField("Skill", bind(doc.weapon, "skill"), ["axe", "sword"]),
            toggle("Readied", { value: false, set() {} }, { hint: "It does nothing." })),
    ]);
}"""


def test_changes_are_listed_by_path():
    before = {"seq": 1, "aldo": {"wounds": ["light"], "gear": [{"name": "Rope"}], "stance": "neutral"}}
    after = {"seq": 2, "aldo": {"wounds": [], "gear": [{"name": "Cord"}, {"name": "Lamp", "lit": True}]}}
    assert changes(before, after, ignore=["s*"]) == {
        "aldo.wounds": [],
        "aldo.gear.0.name": "Cord",
        "aldo.gear.1": Having(name="Lamp"),
        "aldo.stance": None,
    }


def test_every_kind_of_field_is_set_and_an_idle_or_untested_one_fails(club):
    tab = club.host(LAPTOP)
    tab.page.locator(".banner").wait_for()
    tab.page.evaluate(FORM)
    assert list(Form(tab).fields()) == ["Name", "Dice", "Lasts", "Helpers", "Weapon 1 > Skill", "Weapon 1 > Readied"]

    def read():
        return tab.page.evaluate("doc")

    working = [
        Case("Name", "Mud", {"name": "Mud"}),
        Case("Dice", -1, {"dice": -1}),
        Case("Lasts", "Round", {"lasts": "round"}),
        Case("Helpers", ["Aldo"], {"helpers": ["aldo"]}),
        Case("Skill", "Sword", {"weapon.skill": "sword"}),
    ]
    check_form(tab, working, read=read, elsewhere=["* > Readied"])
    with pytest.raises(AssertionError, match=r"(?s)Readied = True.*but changed +\{\}.*no case: \['Name', 'Dice'"):
        check_form(tab, [Case("Readied", True, {"weapon.readied": True})], read=read)

"""Every field of every form of the GM's in a Fight! changes what its label says, and nothing else.

Unless a sheet says otherwise, stats are B4: IMS 3/6/9 with a sword, tolerances 3, 5, 7, 8, 9, 10 and Hesitation 6.
"""

import pytest

from tests.web.forms import Case, Form, Having, check_form
from tests.web.wheel.fight import script
from tests.wheel.kit import sheet

REASON = "Because of the rain."
PLACES = ("head", "torso", "right_arm", "left_arm", "right_leg", "left_leg")
ALDO, SHEET = "fighters.aldo", "profiles.aldo"
SWORD, FIST = f"{SHEET}.weapons.Arming sword", f"{SHEET}.weapons.Bare fist"
DAGGER = f"{SHEET}.weapons.Dagger"


def aldo(**fields):
    usual = {"armor": "Light mail", "weapons": ["Arming sword", "Dagger"], "artha": {"fate": 2}, "reflexes": "B2"}
    return sheet("aldo", "ford", **usual | {"engages": ["bren"]} | fields)


class Bench:
    """Aldo faces Bren, and Dunn faces Cass. Each case starts from the same moment."""

    def __init__(self, club, first=None, **others):
        usual = {"bren": {}, "cass": {}, "dunn": {"engages": ["cass"]}}
        sides = {"bren": "road", "cass": "road", "dunn": "ford"}
        rest = [sheet(who, side, reflexes="B2", **usual[who] | others.get(who, {})) for who, side in sides.items()]
        self.club = club
        self.seats = club.create({"rules": "fight", "combatants": [first or aldo(), *rest]}, seed=1)

    def rule(self, kind, **fields):
        self.club.command(self.seats["gm"], {"type": kind, "text": "Meanwhile.", **fields})

    def play_a_volley(self, **first):
        """Play then waits, since Dunn is asked whether to forfeit."""
        self.club.command(self.seats["dunn"], {"type": "set_orders", "orders": ["roll", "help", "offer"]})
        for who in ("aldo", "bren", "cass"):
            script(self.club, self.seats[who], f"{first[who]} / wait /" if who in first else "/ wait / wait")
        script(self.club, self.seats["dunn"], "/ wait / wait")
        return self

    def open(self):
        self.gm = self.club.laptop(self.seats["gm"])
        self.start = self.state()["seq"]
        self.gm.reach(self.start)
        return self

    def state(self):
        return self.club.state(self.seats["gm"])

    def read(self):
        """The game, the tests that have been rolled since the start, and whether the reason was given."""
        state = self.state()
        game, undone = state["view"]["game"], state["view"]["undone"]
        standing = [entry for entry in state["entries"] if not any(a < entry["seq"] < b for a, b, *_ in undone)]
        events = [event for entry in standing for event in entry["events"]]
        tested = [event for event in events if event.get("outcome")]
        return {
            **{part: game[part] for part in ("profiles", "fighters", "pairs", "to_enter")},
            "rolls": [_roll_words(event) for event in tested],
            "moves": [_act_words(*act) for e in events if e["type"] == "ActionsMet" for act in e["acts"].items()],
            "reason": any(REASON in text for entry in standing for _, text in entry["story"]),
        }

    def reset(self):
        self.rule("rewind", to=self.start)
        self.gm.reach(self.state()["seq"])

    def check(self, cases, start, submit, **more):
        check_form(self.gm, cases, start=start, submit=submit, read=self.read, reset=self.reset, **more)

    def check_ruling(self, label, cases, verb=None, then=lambda: None, elsewhere=(), **more):
        """The "Fighter" field starts the form afresh, so each table has a case in which it is `given`."""
        assert any("Fighter" in case.given for case in cases)

        def submit():
            self.gm.finish(verb or label)
            then()

        self.check(cases, lambda: self.gm.tap("Rulings", label), submit, elsewhere=["Fighter", *elsewhere], **more)

    def check_amendment(self, label, cases, elsewhere=("What was wrong", "About", "Reason"), **more):
        """On the act of the first volley."""
        line = next(each["seq"] for each in self.state()["entries"] if "ActionsMet" in str(each["events"]))

        def start():
            self.gm.tap(f"Why? Line {line}", "Try a correction")
            self.gm.button(label).wait_for()
            Form(self.gm).fill({"About": "Aldo", "What was wrong": label})

        self.check(cases, start, lambda: self.gm.finish("Play it again"), elsewhere=elsewhere, **more)


def _roll_words(event):
    pool, outcome = event["outcome"]["roll"]["pool"], event["outcome"]
    label = event.get("label", "")
    notes = [label] * (label.lower() not in ("", pool["ability"])) + ["open-ended"] * bool(pool.get("opens"))
    return ", ".join([f"{pool['combatant']} {pool['ability']} {pool['size']}D Ob {outcome['obstacle']}", *notes])


def _act_words(who, act):
    return " ".join(filter(None, [who, *map(act["move"].get, ("action", "target", "stance"))]))


def with_reason(case):
    return Case("Reason", REASON, {**case.changes, "reason": True}, {**case.given, case.label: case.value})


def hurt(who, wound, dice=0, ob=0):
    """Reflexes are 2, and wounds leave at least 1."""
    toll = {"dice": dice, "ob": ob, "reflexes": 1 if dice else 0}
    return {f"fighters.{who}.wounds": [wound]} | {f"fighters.{who}.toll.{key}": n for key, n in toll.items() if n}


UNPAIRED = {"pairs.aldo+bren": None}

ADJUST = [
    Case("Superficial", 1, hurt("aldo", "superficial", ob=1)),
    Case("Light", 1, hurt("aldo", "light", 1)),
    Case("Midi", 1, hurt("aldo", "midi", 2)),
    Case("Severe", 1, hurt("aldo", "severe", 3)),
    Case("Traumatic", 1, hurt("aldo", "traumatic", 4) | {f"{ALDO}.out": "incapacitated"} | UNPAIRED),
    Case("Mortal", 1, hurt("aldo", "mortal") | {f"{ALDO}.out": "dying"} | UNPAIRED),
    Case("Stance", "Defensive", {f"{ALDO}.stance": "defensive"}),
    Case("Advantage against Bren", "Ceded", {"pairs.aldo+bren.advantage": "bren"}),
    Case("In hand", "Dagger", {f"{ALDO}.weapon": "Dagger"}),
    Case("State", "Fled", {f"{ALDO}.out": "fled"} | UNPAIRED),
    Case("Down", True, {f"{ALDO}.down": True}),
    Case("Hesitating", 2, {f"{ALDO}.hesitation": 2}),
    Case("Hesitates by", "Running", {f"{ALDO}.hesitation": 1, f"{ALDO}.reaction": "run"}, {"Hesitating": 1}),
    Case("Actions lost", 1, {f"{ALDO}.lost_actions": 1}),
    Case("Locked by Bren", 2, {f"{ALDO}.locks.bren": 2}),
    *(
        Case(
            place.replace("_", " ").capitalize(),
            1,
            {f"{ALDO}.armor.{place}.lost": 1, f"{ALDO}.armor.{place}.left": 3 if place == "torso" else 2},
        )
        for place in PLACES
    ),
    Case("Fate", 1, {f"{ALDO}.artha.fate": 1}),
    Case("Persona", 1, {f"{ALDO}.artha.persona": 1}),
    Case("Deeds", 2, {f"{ALDO}.artha.deeds": 2}),
]


def tolerances(*limits, stated=True):
    figures = {f"{SHEET}.tolerances": [f"B{limit}" for limit in limits]}
    return figures | ({f"{SHEET}.stated": ["reflexes", "tolerances"]} if stated else {})


RESTAT = [
    Case("Name", "Aldous", {f"{SHEET}.name": "Aldous"}),
    Case("Side", "Road", {f"{SHEET}.side": "road"} | UNPAIRED),
    Case("The new side", "Outlaws", {f"{SHEET}.side": "Outlaws"}, {"Side": "A new side"}),
    Case("Will", "B7", {f"{SHEET}.stats.will": "B7", f"{SHEET}.hesitation": 3}),
    *(Case(stat.title(), "g5", {f"{SHEET}.stats.{stat}": "G5"}) for stat in ("perception", "agility", "speed")),
    Case(
        "Power",
        "B6",
        {f"{SHEET}.stats.power": "B6", f"{SWORD}.ims": [4, 8, 12], f"{DAGGER}.ims": [4, 7, 10]}
        | {f"{FIST}.ims": [3, 6, 9]}
        | tolerances(3, 5, 7, 9, 10, 11, stated=False),
    ),
    Case("Forte", "B6", {f"{SHEET}.stats.forte": "B6"} | tolerances(4, 7, 8, 9, 10, 11, stated=False)),
    Case("Steel", "B8", {f"{SHEET}.steel": "B8"}),
    Case("Reflexes", "B5", {f"{SHEET}.reflexes": "B5", f"{ALDO}.toll.reflexes": 5}),
    Case("Health", "B5", {f"{SHEET}.health": "B5"}),
    Case("Sword", "7", {f"{SHEET}.skills.sword": "B7"}),
    Case("Boxing", "B2", {f"{SHEET}.skills.boxing": "B2"}),
    Case("New skill", "Inn-wise", {f"{SHEET}.skills.inn_wise": "B3"}),
    Case("Its rating", "G5", {f"{SHEET}.skills.axe": "G5"}, {"New skill": "Axe"}),
    Case("Hesitation", 5, {f"{SHEET}.hesitation": 5, f"{SHEET}.stated": ["reflexes", "hesitation"]}),
    Case("Stride", 8, {f"{SHEET}.stride": 8}),
    Case("Superficial", "B2", tolerances(2, 5, 7, 8, 9, 10)),
    Case("Light", "B4", tolerances(3, 4, 7, 8, 9, 10)),
    Case("Midi", "B6", tolerances(3, 5, 6, 8, 9, 10)),
    Case("Severe", "B7", tolerances(3, 5, 7, 7, 9, 10)),
    Case("Traumatic", "B8", tolerances(3, 5, 7, 8, 8, 10)),
    Case("Mortal", "B13", tolerances(3, 5, 7, 8, 9, 13)),
]


def worn(**values):
    """Light mail is 3D all over, and the torso rolls one more."""
    return {
        f"{ALDO}.armor.{place}.{key}": value + 1 if (place, key) == ("torso", "left") else value
        for place in PLACES
        for key, value in values.items()
    }


def bare(*places):
    values = {"name": "none", "dice": 0, "left": 0}
    return {f"{ALDO}.armor.{place}.{key}": value for place in places for key, value in values.items()}


REARM = [
    Case(
        "Weapon 1 > In hand",
        "Spear",
        {SWORD: None, f"{SHEET}.weapons.Spear": Having(length="longest"), f"{ALDO}.weapon": "Spear"},
    ),
    Case(
        "Weapon 1 > Weapon's name",
        "Tooth",
        {SWORD: None, f"{SHEET}.weapons.Tooth": Having(skill="sword", ims=[3, 6, 9]), f"{ALDO}.weapon": "Tooth"},
    ),
    Case("Weapon 1 > Skill", "Boxing", {f"{SWORD}.skill": "boxing"}),
    Case("Weapon 1 > Length", "Longer", {f"{SWORD}.length": "longer"}),
    Case("Weapon 1 > Weapon power", 4, {f"{SWORD}.power": 4, f"{SWORD}.ims": [4, 8, 12]}),
    Case("Weapon 1 > Add", 1, {f"{SWORD}.add": 1}),
    Case("Weapon 1 > VA", 2, {f"{SWORD}.va": 2}),
    Case("Weapon 1 > Weapon speed", "x", {f"{SWORD}.speed": "X"}),
    Case("Weapon 1 > Hands", "2", {f"{SWORD}.hands": 2}),
    Case("Weapon 1 > Shade", "G", {f"{SWORD}.shade": "G"}),
    Case("Weapon 1 > IMS", "2/7/11", {f"{SWORD}.ims": [2, 7, 11], f"{SWORD}.stated_ims": True}),
    Case("Weapon 1 > Readied: quicker to draw", True, {f"{SWORD}.readied": True}),
    Case("Weapon 2 > Carried", "Axe", {DAGGER: None, f"{SHEET}.weapons.Axe": Having(power=4)}),
    Case("Weapon 2 > VA", 1, {f"{DAGGER}.va": 1}),
    Case("Covers", "Legs", bare("head", "torso", "right_arm", "left_arm")),
    Case("Piece 1 > Armor", "Full plate", worn(name="Full plate", dice=6, left=6)),
    Case("Armor dice", 4, worn(dice=4, left=4)),
    Case("Dice lost", 1, worn(lost=1, left=2)),
    Case("Quality", "Superior", worn(quality="superior")),
    Case("Armor's shade", "G", worn(shade="G")),
    Case("Shield", "Heater, 3D", {f"{SHEET}.shield": 3}),
    Case("Two-weapon training", True, {f"{SHEET}.two_weapons": True}),
]
# The second weapon has the fields of the first.
AS_THE_FIRST = "Weapon 2 > *"

FOR_BREN = {"Fighter": "Bren"}
SHARED = {
    "Adjust": ("Wounds or stance", ADJUST, Case("Down", True, {"fighters.bren.down": True}, FOR_BREN)),
    "Change the sheet": ("The sheet", RESTAT, Case("Stride", 6, {"profiles.bren.stride": 6}, FOR_BREN)),
    "Change the gear": ("The gear", REARM, Case("Shield", "Buckler, 1D", {"profiles.bren.shield": 1}, FOR_BREN)),
}


@pytest.mark.parametrize("label", SHARED)
def test_the_rulings_on_a_fighter_and_their_sheet(club, label):
    _, cases, on_bren = SHARED[label]
    bench = Bench(club).play_a_volley(bren="avoid").open()
    elsewhere = [AS_THE_FIRST, "Advantage against Aldo", "Locked by Aldo"]
    bench.check_ruling(label, [*cases, on_bren, with_reason(cases[0])], elsewhere=elsewhere)


@pytest.mark.parametrize("label", SHARED)
def test_the_same_as_amendments(club, label):
    amendment, cases, _ = SHARED[label]
    bench = Bench(club).play_a_volley(cass="avoid").open()
    bench.check_amendment(amendment, cases, ("What was wrong", "About", "Reason", AS_THE_FIRST))


def test_call_for_a_test(club):
    """Agility W12 cannot well fail at Ob 2, and Will B1 cannot pass. Steel W20 holds."""
    sure = {"agility": "W12", "will": "B1", "steel": "W20", "hesitation": 1, "artha": {}, "perception": "B2"}
    bench = Bench(club, aldo(**sure), dunn={"agility": "B5"}).open()
    passes, fails = "aldo agility 12D Ob 2", "aldo will 1D Ob 2"
    cases = [
        Case("What is tried", "Leap the ditch", {"rolls": [f"{passes}, Leap the ditch"]}),
        Case("Ability", "Sword", {"rolls": ["aldo sword 4D Ob 2"]}),
        Case("Obstacle", 3, {"rolls": ["aldo agility 12D Ob 3"]}),
        Case("Extra dice", -1, {"rolls": ["aldo agility 11D Ob 2"]}),
        Case("Helpers", ["Dunn"], {"rolls": ["aldo agility 14D Ob 2"]}),
        Case("Related skills", ["Boxing"], {"rolls": ["aldo sword 5D Ob 2"]}, {"Ability": "Sword"}),
        Case("Open-ended", True, {"rolls": [f"{passes}, open-ended"]}),
        Case("Obstacle", 1, {"rolls": ["bren agility 4D Ob 1"]}, FOR_BREN),
        Case("Reason", REASON, {"rolls": [passes], "reason": True}),
        Case("On failure > Knocked down", True, {"rolls": [passes]}),
        Case("On success > Knocked down", True, {"rolls": [fails]}, {"Ability": "Will"}),
    ]
    for outcome, roll, ability in (("On success", passes, "Agility"), ("On failure", fails, "Will")):
        effects = [
            ("Damage", "B3", hurt("aldo", "superficial", ob=1)),
            ("Dice next test", 1, {f"{ALDO}.modifiers.0": Having(dice=1, ob=0, lasts="test")}),
            ("Ob next test", 1, {f"{ALDO}.modifiers.0": Having(dice=0, ob=1, lasts="test")}),
            ("Knocked down", True, {f"{ALDO}.down": True}),
            ("Tests Steel", True, {"rolls": [roll, "aldo steel 20D Ob 1, open-ended"]}),
            ("Loses the next action", True, {f"{ALDO}.lost_actions": 1}),
        ]
        given = {"Ability": ability}
        cases += [Case(f"{outcome} > {label}", to, {"rolls": [roll]} | does, given) for label, to, does in effects]
        given = given | {f"{outcome} > Knocked down": True}
        cases.append(Case(f"{outcome} > Falls on", "Bren", {"rolls": [roll], "fighters.bren.down": True}, given))
    bench.check_ruling("Call for a test", cases, "Roll it")


def test_add_a_modifier(club):
    """After each, Aldo tests Speed, then Sword twice, then Steel."""
    bench = Bench(club, aldo(artha={}, steel="W20")).open()

    def roll():
        for ability in ("speed", "sword", "sword", "steel"):
            bench.rule("improvise", combatant="aldo", ability=ability, obstacle=1)

    def rolls(speed="4D Ob 1", sword="4D Ob 1", again="4D Ob 1", steel="20D Ob 1"):
        tests = [f"speed {speed}", f"sword {sword}", f"sword {again}", f"steel {steel}, open-ended"]
        return {"rolls": [f"aldo {each}" for each in tests]}

    mud = {"Name": "Mud", "Dice": 1}
    lasting = rolls(*["5D Ob 1"] * 3)
    cases = [
        Case("Dice", 2, rolls(speed="6D Ob 1"), {"Name": "Mud"}),
        Case("Obstacle", 1, rolls(speed="4D Ob 2"), {"Name": "Mud"}),
        Case("Bears on", "Sword", rolls(sword="5D Ob 1"), mud),
        Case("Bears on", "Steel", rolls(steel="21D Ob 1"), mud),
        Case("Lasts", "Until lifted", lasting | {f"{ALDO}.modifiers.0": Having(name="Mud")}, mud),
        Case("Name", "Fog", lasting | {f"{ALDO}.modifiers.0": Having(name="Fog")}, mud | {"Lasts": "Until lifted"}),
        Case("Dice", 1, rolls() | {"fighters.bren.modifiers.0": Having(dice=1)}, FOR_BREN | {"Name": "Mud"}),
        Case("Reason", REASON, rolls(speed="5D Ob 1") | {"reason": True}, mud),
    ]
    bench.check_ruling("Add a modifier", cases, then=roll)


def test_recover_lift_pair_enter_and_remove(club):
    wounds = ["superficial", "light", "midi", "severe", "traumatic"]
    tough = dict.fromkeys(("will", "perception", "agility", "speed", "power", "forte"), "B12")
    modifiers = [{"name": "Mud", "ob": 1}, {"name": "Fog", "ob": 1}]
    first = aldo(**tough, wounds=wounds, armor={"head": {"dice": 3, "lost": 2}}, modifiers=modifiers)
    bench = Bench(club, first, bren={"modifiers": modifiers[:1]}, dunn={"wounds": ["mortal"], "engages": []}).open()

    def healed(wound, **toll):
        left = {f"{ALDO}.wounds": [each for each in wounds if each != wound]}
        return left | {f"{ALDO}.toll.{key}": value for key, value in toll.items()}

    whole = {f"{ALDO}.wounds": [], f"{ALDO}.toll.dice": 0, f"{ALDO}.toll.ob": 0, f"{ALDO}.toll.reflexes": 2}
    cases = [
        Case("Heal every wound", True, whole),
        Case("Heal superficial", 1, healed("superficial", ob=0)),
        *(Case(f"Heal {wound}", 1, healed(wound, dice=10 - cost)) for cost, wound in enumerate(wounds[1:], 1)),
        Case("Heal mortal", 1, {"fighters.dunn.wounds": [], "fighters.dunn.out": ""}, {"Fighter": "Dunn"}),
        Case("Mend all armor", True, {f"{ALDO}.armor.head.lost": 0, f"{ALDO}.armor.head.left": 3}),
        Case("Award Fate", 1, {f"{ALDO}.artha.fate": 3}),
        Case("Award Persona", 2, {f"{ALDO}.artha.persona": 2}),
        Case("Award Deeds", 1, {f"{ALDO}.artha.deeds": 1}),
    ]
    # Dice choose whom Dunn engages once he is up.
    bench.check_ruling("Recover", [*cases, with_reason(cases[0])], ignore=["pairs.*+dunn"])

    fog = Case("Modifier", "Fog", {f"{ALDO}.modifiers.1": None})
    on_bren = Case("Modifier", "Mud", {"fighters.bren.modifiers.0": None}, FOR_BREN)
    bench.check_ruling("Lift a modifier", [fog, on_bren, with_reason(fog)])

    # With Dunn dying, Cass has engaged Aldo too.
    pairing = [Case("Faces", ["Cass"], UNPAIRED), Case("Faces", [], {"pairs.aldo+cass": None}, {"Fighter": "Cass"})]
    bench.check_ruling("Pair off", pairing)
    bench.check(
        [Case("Aldo faces", ["Cass"], UNPAIRED)],
        lambda: bench.gm.tap("Pair them off"),
        lambda: (bench.gm.sees("Aldo no longer faces Bren."), bench.gm.close_sheets()),
    )

    later = Case("Enters", "Next exchange", {"to_enter.bren": "next"} | UNPAIRED, FOR_BREN)
    held = Case("Enters", "When I say", {"to_enter.bren": "held_back"} | UNPAIRED, FOR_BREN)
    cases = [later, held, with_reason(later)]
    bench.check_ruling("Bring in or hold back", cases, "Set when they enter", ignore=["*.enters"])

    gone = Case("Fighter", "Bren", {"fighters.bren": None, "profiles.bren": None} | UNPAIRED)
    bench.check([gone], lambda: bench.gm.tap("Rulings", "Remove"), lambda: bench.gm.finish("Remove"))


def test_how_a_newcomer_enters(club):
    bench = Bench(club).open()
    gm = bench.gm

    def start():
        gm.tap("Rulings", "Add combatants", "Add opposition")
        gm.fill("Name", "Odo")
        gm.tap("Done")
        gm.sees("How Odo enters")

    def read():
        game = bench.state()["view"]["game"]
        odo = next((who for who, profile in game["profiles"].items() if profile["name"] == "Odo"), "")
        foes = [each for pair in game["pairs"] if odo in (two := pair.split("+")) for each in two if each != odo]
        return {"enters": odo and game["to_enter"].get(odo, "now"), "faces": len(foes), "faces Dunn": "dunn" in foes}

    cases = [
        Case("Enters", "Now", {"enters": "now", "faces": 1, "faces Dunn": True}, {"Faces": ["Dunn"]}),
        Case("Enters", "Next exchange", {"enters": "next"}),
        Case("Enters", "When I say", {"enters": "held_back"}),
        Case("Faces", ["Aldo", "Dunn"], {"enters": "next", "faces": 2, "faces Dunn": True}),
    ]
    check_form(
        gm,
        cases,
        start=start,
        submit=lambda: gm.finish("Bring them in"),
        read=read,
        reset=bench.reset,
        within=gm.top.get_by_role("group", name="How Odo enters"),
    )


def test_the_amendments_of_an_act(club):
    """Aldo Strikes Bren, who has no action, and is too unskilled to land it: 1D at Ob 3."""
    modifiers = [{"name": "Mud", "ob": 1}, {"name": "Fog", "ob": 1}]
    first = aldo(artha={}, skills={"sword": "B1"}, modifiers=modifiers)
    bench = Bench(club, first, bren={"engages": []}).play_a_volley(aldo="strike").open()
    strike = "aldo sword {}".format
    # It is left over, if it bears on some other test.
    kept = f"{ALDO}.modifiers.2"
    on_steel = {"Bears on": "Steel"}
    cases = [
        Case("Dice", -1, {"rolls": [strike("0D Ob 3")]}),
        Case("Obstacle", 1, {"rolls": [strike("2D Ob 4")]}),
        Case("Bears on", "Steel", {kept: Having(ability="steel", name="a forgotten modifier")}),
        Case("From", "The slope", {kept: Having(name="The slope")}, on_steel),
        Case("About", "Bren", {"fighters.bren.modifiers.0": Having(dice=1)}),
        Case("Reason", REASON, {"rolls": [strike("2D Ob 3")], "reason": True}),
    ]
    bench.check_amendment("Dice or obstacle", cases, ["What was wrong"])

    cases = [
        Case("Action", "Wait", {"moves": ["aldo wait"], "rolls": []}),
        Case("Target", "Cass", {"moves": ["aldo block cass"], "rolls": []}),
        Case(
            "Stance",
            "Aggressive",
            {"moves": ["aldo change_stance aggressive"], "rolls": [], f"{ALDO}.stance": "aggressive"},
            {"Action": "Change Stance"},
        ),
    ]
    bench.check_amendment("Another action or target", cases)
    lifted = {f"{ALDO}.modifiers.1": None, "rolls": [strike("1D Ob 2")]}
    bench.check_amendment("Lift a modifier", [Case("Modifier", "Fog", lifted)])

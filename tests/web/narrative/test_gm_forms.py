"""Each field of each of the GM's forms in a structured encounter changes what its label says, and nothing else."""

import re

import pytest
from playwright.sync_api import expect

from tests.narrative.structured.kit import KNIFE, PISTOL, car, crew, gang, minions
from tests.web.forms import Case, Form, Having
from tests.web.kit import PHONE
from tests.web.narrative.gm_desk import Desk, vex


def foe(id, **fields):
    return gang(id, willpower=1, **fields)


def on(owner, **changes):
    """Paths below one combatant or vehicle, in which two underscores stand for a dot."""
    return {f"{owner}.{path.replace('__', '.')}": to for path, to in changes.items()}


GUARDED = {"adversary": 1, "ranged_defense": 1}
"""At such a boss Vex shoots with yggrpk. She climbs with ggpp."""
# fmt: off
FIGURES = [
    # label                 field                   it reads                  the shot   the climb
    ("Boost",                "boost",                "+1 boost",               "yggbrpk", "ggbpp"),
    ("Setback",              "setback",              "+1 setback",             "yggrpkk", "ggppk"),
    ("Difficulty",           "difficulty",           "+1 difficulty",          "yggrppk", "ggppp"),
    ("Damage",               "damage",               "+1 damage",              None,      None),
    ("Upgrade",              "upgrade",              "upgrade 1",              "yygrpk",  "ygpp"),
    ("Upgrade difficulty",   "upgrade_difficulty",   "upgrade difficulty 1",   "yggrrk",  "ggrp"),
    ("Downgrade",            "downgrade",            "downgrade 1",            "gggrpk",  None),
    ("Downgrade difficulty", "downgrade_difficulty", "downgrade difficulty 1", "yggppk",  None),
    ("Remove setback",       "remove_setback",       "remove 1 setback",       "yggrp",   None),
    ("Success",              "success",              "+1 success",             None,      None),
    ("Advantage",            "advantage",            "+1 advantage",           None,      None),
    ("Soak",                 "soak",                 "+1 soak",                None,      None),
    ("Melee defense",        "melee_defense",        "+1 melee defense",       None,      None),
    ("Ranged defense",       "ranged_defense",       "+1 ranged defense",      None,      None),
]
# fmt: on
VEX_THEN = {
    "success": {"success": 1},
    "advantage": {"advantage": 1},
    "soak": {"vex.soak": 3},
    "melee_defense": {"vex.melee_defense": 1},
    "ranged_defense": {"vex.ranged_defense": 1},
}
NAME = "Name of the modifier"


def pools(shot, climb):
    return {name: pool for name, pool in (("shot", shot), ("climb", climb)) if pool}


def test_add_a_modifier(club):
    desk = Desk(club, vex(), foe("boss", **GUARDED))
    lasts = {
        "damage": "one attack or argument",
        "soak": "one hit on them",
        "melee_defense": "one melee attack on them",
        "ranged_defense": "one ranged attack on them",
    }

    def effect(does="", lasts="one check"):
        return {"vex.effects.gm_ruling-1": Having(name="Luck", does=does, lasts=lasts)}

    def case(label, value, changes, **given):
        return Case(label, value, changes, {NAME: "Luck", **given})

    cases = [
        Case(NAME, "Luck", effect()),
        *[
            case(label, 1, effect(does, lasts.get(field, "one check")) | pools(*dice) | VEX_THEN.get(field, {}))
            for label, field, does, *dice in FIGURES
        ],
        case("On which checks", "Only skill", effect("+1 boost on skill checks") | {"climb": "ggbpp"}, Boost=1),
        case("Condition", "Disoriented", effect("+1 setback") | pools("yggrpkk", "ggppk")),
        case("Turns (0 for no limit)", 2, effect(lasts="one check, through 2 more turns")),
        case("The next check uses it up", False, effect(lasts="until removed")),
    ]
    desk.check(["Rule on Vex", "Add a modifier"], "Add a modifier", cases, desk.game_and_pools)


def test_the_environment(club):
    desk = Desk(club, vex(), foe("boss", **GUARDED))
    boss_then = {
        "soak": {"boss.soak": 3},
        "melee_defense": {"boss.melee_defense": 1},
        "ranged_defense": {"boss.ranged_defense": 2, "shot": "yggrpkk"},
    }
    darkness = {"environment.Darkness": {"name": "Darkness", "setback": 1, "on": "ranged"}}
    cases = [
        Case(NAME, "Fog", {"environment.Fog": {"name": "Fog", "setback": 1}} | pools("yggrpkk", "ggppk")),
        Case("On which checks", "Only ranged", darkness | {"shot": "yggrpkk"}),
    ]
    for label, field, _, *dice in FIGURES:
        changes = {"environment.Darkness": {"name": "Darkness", field: 1}} | pools(*dice)
        cases.append(Case(label, 1, changes | VEX_THEN.get(field, {}) | boss_then.get(field, {}), {"Setback": 0}))
    desk.check(["Rulings", "Environment"], "Add it to the scene", cases, desk.game_and_pools, with_reason=False)


def test_what_ends_something(club):
    hurt = vex(criticals=[{"roll": 58}], modifiers=[{"name": "Blessed", "boost": 1}, {"name": "Mud", "setback": 1}])
    desk = Desk(club, hurt, foe("boss"), environment=[{"name": "Din"}, {"name": "Ice", "upgrade_difficulty": 1}])
    desk.rule("inflict_critical", combatant="vex", roll=38)
    read = desk.game_and_pools
    assert (read()["shot"], read()["climb"]) == ("yggbrpppk", "ggbrpppk")
    cleared = Case("Name", "Ice", {"environment.Ice": None} | pools("yggbppppk", "ggbppppk"))
    desk.check(["Rulings", "Clear the air"], "Clear the air", [cleared], read, with_reason=False)
    ended = Case("Name", "Mud", {"vex.effects.gm_ruling-2": None} | pools("yggbrppp", "ggbrppp"))
    desk.check(["Rule on Vex", "End an effect"], "End an effect", [ended], read)
    gone = {"vex.injuries.injury-2": None, "vex.effects.critical_effect-1": None}
    healed = Case("Injury", "Stung", gone | pools("yggbrppk", "ggbrppk"))
    desk.check(["Rule on Vex", "Heal a critical"], "Heal a critical", [healed], read)


def test_harm_checks_and_story_points(club):
    desk = Desk(club, vex(wounds=4, strain=3), foe("boss", skills={"charm": 1}), vehicles=[car("van", armor=1, hull=1)])
    five = {"Amount": 5}
    damage = [
        Case("Amount", 5, {"vex.wounds": 4 + 5 - 2}),
        Case("To", "Strain", {"vex.strain": 3 + 5 - 2}, five),
        Case("Less the soak of 2", False, {"vex.wounds": 4 + 5}, five),
        Case("What happens", "Heal", {"vex.wounds": 1}, {"Amount": 3}),
    ]
    desk.check(["Rule on Vex", "Damage or heal"], "Apply it", damage)
    three = {"Amount": 3}
    crash = [
        Case("Amount", 3, {"vehicles.van.hull": 1 + 3 - 1}),
        Case("To", "Strain", {"vehicles.van.strain": 3 - 1}, three),
        Case("Less the armor of 1", False, {"vehicles.van.hull": 1 + 3}, three),
        Case("What happens", "Repair", {"vehicles.van.hull": 0}, three),
    ]
    desk.check(["Rule on Van", "Damage or repair"], "Apply it", crash)
    wrecked = on("vehicles.van", criticals=1, out="destroyed", speed=0)
    desk.check(["Rule on Van", "Collision"], "Collision", [Case("Total", 160, wrecked)])
    floored = on("vex", prone=True, ranged_defense=1, strain=4) | {"vex.injuries.injury-1": Having(name="Floored")}
    desk.check(["Rule on Vex", "Inflict a critical"], "Inflict a critical", [Case("Total", 43, floored)])
    points = [
        Case("The players' points", 4, {"story_points.players": 4}),
        Case("The GM's points", 0, {"story_points.gm": 0}),
    ]
    desk.check(["Rulings", "Story points"], "Set it", points)

    def rolled():
        check = desk.latest("CheckRolled")
        return desk.game() | {"check": f"{check['combatant']} {check['skill']} {check['pool']}"}

    checks = [
        Case("Skill", "Discipline", {"check": "vex discipline ggggggpp"}),
        Case("Difficulty", "Daunting (4)", {"check": "vex ranged_light yggpppp"}),
        Case("Opposed by", "Boss", {"check": "vex ranged_light yggppp"}),
        Case("Their skill", "Charm", {"check": "vex ranged_light yggrp"}, {"Opposed by": "Boss"}),
    ]
    desk.check(["Rule on Vex", "Call for a check"], "Roll it", checks, rolled, ignore=["spending"])


def test_adjust_a_combatant(club):
    desk = Desk(club, vex(), crew("juno", willpower=1), minions("mob", 3, 5, willpower=1), range="engaged")
    desk.declare("claim")
    plain = {
        "Wounds": "wounds",
        "Wound threshold": "wound_threshold",
        "Strain threshold": "strain_threshold",
        "Soak": "soak",
        "Melee defense": "melee_defense",
        "Ranged defense": "ranged_defense",
        "Adversary": "adversary",
        "Durable": "durable",
        "A crowd of": "crowd",
        **{
            name.title(): f"characteristics.{name}"
            for name in ("brawn", "intellect", "cunning", "willpower", "presence")
        },
    }
    turned = on("vex", side="gang", engaged=[]) | {"mob.engaged": ["juno"], "slots.1.side": "gang"}
    cases = [
        Case("Name", "Vexa", {"vex.name": "Vexa", "names.vex": "Vexa"}),
        Case("Side", "Gang", turned | {"ranges.mob-vex": None, "ranges.juno-vex": "short"}),
        *[Case(label, 4, {f"vex.{path}": 4}) for label, path in plain.items()],
        Case(
            "Agility", 4, on("vex", characteristics__agility=4, pools__ranged_light="yggg") | {"turn.more_actions": 3}
        ),
        Case("Strain", 4, on("vex", strain=4, may_recover=True)),
        Case("Actions left", 2, {"turn.actions": 2, "turn.more_actions": 1}),
        Case("Free maneuvers left", 2, {"turn.free_maneuvers": 2}),
        Case("Prone", True, on("vex", prone=True, ranged_defense=1)),
        Case("Engaged with Mob", False, {"vex.engaged": [], "mob.engaged": ["juno"], "ranges.mob-vex": "short"}),
        Case("Ranged Light", 3, on("vex", skills__ranged_light=3, pools__ranged_light="yyy")),
        Case("Add a skill", "Cool", on("vex", skills__cool=1, pools__cool="yg")),
        Case("Cool", 2, on("vex", skills__cool=2, pools__cool="yy"), {"Add a skill": "Cool"}),
        Case("Weapon", "Betsy", on("vex", weapons__0__name="Betsy", held=["Betsy"])),
        Case("Skill", "Gunnery", {"vex.weapons.0.skill": "gunnery"}),
        Case("Damage", "+2", {"vex.weapons.0.damage": "+2"}),
        Case("Critical", 1, {"vex.weapons.0.critical": 1}),
        Case("Range", "Long", {"vex.weapons.0.range": "long"}),
        Case("Qualities", "Defensive 2", on("vex", weapons__0__qualities=["Defensive 2"], melee_defense=2)),
    ]
    desk.check(["Rule on Vex", "Adjust"], "Set it", cases, ignore=["turn.text", "vex.items"])
    group = [
        Case("Minions", 5, on("mob", count=5, standing=5, wound_threshold=25)),
        Case("Wounds for each", 2, {"mob.wound_threshold": 6}),
    ]
    alike = [case.label for case in cases if case.label not in ("Strain", "Strain threshold", "Wound threshold")]
    elsewhere = [*alike, "weapon 1 > *", "Engaged with *"]
    desk.check(["Rule on Mob", "Adjust"], "Set it", group, elsewhere=elsewhere)


VEHICLE = {
    "Speed": "speed",
    "Top speed": "top_speed",
    "Silhouette": "silhouette",
    "Handling": "handling",
    "Defense": "defense",
    "Armor": "armor",
    "Hull threshold": "hull_threshold",
    "System strain": "strain_threshold",
    "Hull trauma": "hull",
    "Strain taken": "strain",
    "Criticals": "criticals",
}


def test_adjust_a_vehicle_and_the_gap(club):
    vehicles = [car("coupe", "vex", speed=0), car("van", "boss", speed=0)]
    desk = Desk(club, vex(), foe("boss"), kind="driving", vehicles=vehicles)
    also = {"defense": {"boss.ranged_defense": 3}}
    cases = [Case(label, 3, {f"vehicles.van.{key}": 3} | also.get(key, {})) for label, key in VEHICLE.items()]
    desk.check(["Rule on Van", "Adjust"], "Set it", cases)
    gap = Case("Gap", "Extreme", {"chase.gap": 4, "ranges.boss-vex": "extreme"})
    desk.check(["Rulings", "Story points and gap"], "Set it", [gap], elsewhere=["The * points"])


def test_add_vehicles(club):
    desk = Desk(club, vex(), foe("boss"))
    blank = {"silhouette": 2, "top_speed": 4, "speed": 2, "hull_threshold": 5, "strain_threshold": 5}
    blank |= dict.fromkeys(("handling", "defense", "armor", "hull", "strain", "criticals"), 0)
    blank |= {"name": "A vehicle", "aboard": [], "driver": "", "weapons": []}
    cannon = {"name": "Cannon", "skill": "gunnery", "damage": 3, "critical": 3, "range": "medium"}

    def read():
        game = desk.game()
        return game | {"vehicles": list(game["vehicles"].values())}

    def added(**fields):
        return {"vehicles.0": Having(**blank | fields)}

    cases = [
        Case("Vehicle", "Skiff", added(name="Skiff")),
        Case("Vex", True, added(aboard=["vex"], driver="vex")),
        Case("Boss", True, added(aboard=["vex", "boss"], driver="vex"), {"Vex": True}),
        *[Case(label, 3, added(**{key: 3})) for label, key in VEHICLE.items()],
    ]
    taps = ["Rulings", "Add vehicles"]
    desk.check(taps, "Add vehicles", cases, read, with_reason=False, elsewhere=["* (driving)"])
    guns = [
        Case(label, value, added(weapons=[cannon | change]))
        for label, value, change in [
            ("Weapon", "Harpoon", {"name": "Harpoon"}),
            ("Skill", "Gunnery", {}),
            ("Damage", 5, {"damage": "5"}),
            ("Critical", 2, {"critical": 2}),
            ("Range", "Long", {"range": "long"}),
            ("Qualities", "Breach 1", {"qualities": ["Breach 1"]}),
        ]
    ]
    taps += [desk.gm.page.get_by_text(re.compile("^Speed 2 of 4")), "Add weapon"]
    elsewhere = [f"*> {case.label}" for case in cases]
    desk.check(taps, "Add vehicles", guns, read, with_reason=False, elsewhere=elsewhere)


NEW_ROUND = ["round", "slots", "turn", "*.acted"]


def test_change_the_scene(club):
    desk = Desk(club, vex(), foe("boss"), foe("thug", wounds=13), range="long")
    desk.declare("maneuver", maneuver="move", target="boss")
    fight, apart = {"It turns into": "Combat"}, ("ranges.boss-vex", "ranges.thug-vex")
    cases = [
        Case("It turns into", "Debate", {"kind": "debate", **dict.fromkeys(apart)}),
        Case("Between the sides", "As it is: short range", {}, fight),
        Case("Between the sides", "Extreme", dict.fromkeys(apart, "extreme"), fight),
        Case("Thug", "Back, barely standing", on("thug", wounds=12, out=""), fight),
        Case("Thug", "Back, fully healed", on("thug", wounds=0, out=""), fight),
        Case("Side of Vex", "On their own", {"vex.side": "Vex"}, fight),
        Case("Side of Boss", "On their own", {"boss.side": "Boss", "ranges.boss-thug": "short"}, fight),
        Case(
            "Side of Thug",
            "Crew",
            on("thug", wounds=0, out="", side="crew") | {"ranges.thug-vex": None, "ranges.boss-thug": "short"},
            {**fight, "Thug": "Back, fully healed"},
        ),
    ]
    taps, ignore = ["Rulings", "Change the scene"], [*NEW_ROUND, "order", "*.arriving"]
    # The vehicles have the fields of "Add vehicles".
    desk.check(
        taps,
        "Change the scene",
        cases,
        with_reason=False,
        ignore=ignore,
        elsewhere=["vehicle * > *", "In front", "Starting gap"],
    )

    def chase():
        began, game = desk.latest("ChaseBegun"), desk.game()
        crews = [vehicle["aboard"] for vehicle in game["vehicles"].values()]
        return {"kind": game["kind"], "fleeing": began.get("fleeing"), "gap": began.get("gap"), "crews": str(crews)}

    in_front = Case(
        "In front", "Gang", {"kind": "driving", "fleeing": "gang", "gap": 1, "crews": "[['vex'], ['boss']]"}
    )
    elsewhere = ["vehicle * > *", *(case.label for case in cases)]
    gap = Case("Starting gap", "Long", in_front.changes | {"fleeing": "crew", "gap": 3})
    desk.check(taps, "Change the scene", [in_front, gap], chase, with_reason=False, elsewhere=elsewhere)


def test_who_and_what_goes_along_into_a_chase(club):
    desk = Desk(club, vex(), foe("boss"), foe("thug"), environment=[{"name": "Smoke", "setback": 1}])
    taps = ["Rulings", "Change the scene"]

    def read():
        game = desk.game()
        cars = {str(place): vehicle for place, vehicle in enumerate(game["vehicles"].values())}
        return {"people": list(game["names"]), "environment": list(game["environment"]), **cars}

    def into_a_chase(crews_car=None, gangs_car=None, **more):
        cars = {
            "0": Having(**{"name": "Crew car", "aboard": ["vex"], "speed": 2, **(crews_car or {})}),
            "1": Having(**{"name": "Gang car", "aboard": ["boss", "thug"], "speed": 2, **(gangs_car or {})}),
        }
        return {"environment": [], **cars, **more}

    kept = into_a_chase()
    del kept["environment"]
    cases = [
        Case("Keep Smoke", True, kept),
        Case("Side of Thug", "Stays out", into_a_chase(None, {"aboard": ["boss"]}, people=["vex", "boss"])),
        Case("vehicle 1 > Vehicle", "Skiff", into_a_chase({"name": "Skiff"})),
        Case("vehicle 2 > Vehicle", "Van", into_a_chase(None, {"name": "Van"})),
        Case("vehicle 1 > Aboard > Thug", True, into_a_chase({"aboard": ["vex", "thug"]}, {"aboard": ["boss"]})),
        *[Case(f"vehicle 1 > {label}", 3, into_a_chase({key: 3})) for label, key in VEHICLE.items()],
    ]
    elsewhere = ["It turns into", "Side of *", "Starting gap", "In front", "vehicle 2 > *", "* > Aboard > *"]
    desk.check(taps, "Change the scene", cases, read, with_reason=False, elsewhere=elsewhere)
    desk.gm.tap(*taps)
    assert Form(desk.gm).value("Starting gap") == "As it is: medium range"
    desk.gm.look("structured-to-a-chase-laptop")


def test_a_newcomer_takes_no_default_from_someone_hidden(club):
    lurkers = [foe("spy", hidden=True, at=[30, 30]), foe("sniper", side="assassins", hidden=True, at=[20, 20])]
    desk = Desk(club, vex(at=[0, 0]), foe("boss", at=[6, 0]), *lurkers)
    gm = desk.gm
    gm.tap("Rulings", "Add combatants", "Add opposition", "Done")
    gm.finish("Bring them in")
    assert desk.game()["foe"]["side"] == "gang"

    desk.rule("adjust", combatant="spy", side="watch")
    gm.tap("Rulings", "Add combatants", "Add opposition")
    gm.fill("Side", "watch")
    gm.tap("Done")
    Form(gm).set("Where", "On a square")
    assert [Form(gm).value(label) for label in ("Square across", "Square down")] == ["0", "0"]
    gm.close_sheets()

    # An attack from hiding can be moved like any other.
    (hidden_turn,) = [prompt for prompt in desk.state()["prompts"] if prompt["combatant"] == "sniper"]
    desk.rule("place", combatant="sniper", at=[3, 0])
    club.command(desk.seats["gm"], {"type": "attack", "combatant": "sniper", "target": "vex"}, hidden_turn["id"])
    gm.tap("Wrong target")
    gm.button("Play it again").wait_for()


def test_range_and_square(club):
    desk = Desk(club, vex(at=[0, 0]), foe("boss", at=[6, 0]), foe("thug", at=[6, 2]))
    engaged = on("boss", at=[1, 0], engaged=["vex"]) | {"vex.engaged": ["boss"], "ranges.boss-vex": "engaged"}
    cases = [
        Case("Square across", 2, {"boss.at": [2, 0], "ranges.boss-vex": "short"}),
        Case("Square down", -8, {"boss.at": [6, -8], "ranges.boss-vex": "long"}),
        Case("Where", "Long range", {"boss.at": [9, 0], "ranges.boss-vex": "long"}),
        Case("From", "Thug", {"boss.at": [6, -7], "ranges.boss-vex": "long"}, {"Where": "Long range"}),
        Case("With", "Vex", engaged, {"Where": "Engaged"}),
    ]
    desk.check(["Rule on Boss", "Range or square"], "Put them there", cases)


def test_where_and_when_a_newcomer_enters(club):
    desk = Desk(club, vex(at=[0, 0]), crew("juno", willpower=1, at=[0, 4]), foe("boss", at=[6, 0]))

    def entered(at, arriving=True, engaged=()):
        return {"at": at, "arriving": arriving, "engaged": list(engaged)}

    square = {"Where": "On a square"}
    cases = [
        Case("First turn", "This round", entered([6, 0], arriving=False)),
        Case("Where", "Long range", entered([9, 0])),
        Case("From", "Juno", entered([3, 2]), {"Where": "Short range"}),
        Case("With", "Vex", entered([1, 0], engaged=["vex"]), {"Where": "Engaged"}),
        Case("Square across", -3, entered([-3, 0]), square),
        Case("Square down", 5, entered([6, 5]), square),
    ]
    gm = desk.gm

    def newcomer():
        """A rewind leaves the last one's id taken."""
        game = desk.game()
        return game.get(next((who for who in game["names"] if who.startswith("foe")), ""), {})

    def read():
        game = desk.game()
        others = {who: game[who]["at"] for who in ("vex", "juno", "boss")}
        return others | {field: newcomer().get(field) for field in ("at", "arriving", "engaged")}

    taps = ["Rulings", "Add combatants", "Add opposition", "Done"]
    desk.check(taps, "Bring them in", cases, read, with_reason=False)
    gm.tap(*taps)
    Form(gm).fill({"Where": "Extreme range", "First turn": "This round"})
    gm.tap("Copy Foe")
    gm.look("structured-entrance-laptop")
    gm.finish("Bring them in")
    arrived = [card for who, card in desk.game().items() if who.startswith("foe")]
    assert [(card["at"], card["arriving"]) for card in arrived] == [([12, 0], False)] * 2


def test_the_amendments(club):
    blessed = vex(modifiers=[{"name": "Charm"}, {"name": "Blessed", "boost": 1}])
    desk = Desk(club, blessed, foe("boss", wound_threshold=50, **GUARDED), foe("thug", wound_threshold=50))
    desk.declare("attack", target="boss")
    gm = desk.gm

    def read():
        check, effect = desk.latest("CheckRolled"), desk.latest("EffectStarted")
        game = desk.game()
        return {
            **{field: check.get(field) for field in ("pool", "target")},
            "bearer": effect.get("combatant"),
            "effect": effect.get("effect"),
            "ranges": game["ranges"],
            **{
                who: {field: game[who][field] for field in ("characteristics", "skills", "adversary")}
                for who in game["names"]
            },
        }

    def check(amendment, cases):
        taps = ["Wrong target", amendment]
        desk.check(taps, "Play it again", cases, read, elsewhere=["What was wrong", "About"])

    def effect(modifier=None, **fields):
        modifier = {"name": "A forgotten modifier", **(modifier or {})}
        return {"bearer": "vex", "effect": Having(**{"modifier": modifier, "once": True, **fields})}

    assert read()["pool"] == "yggbrpk"
    check("Roll a missing die", [Case("Die for Vex's check", "Challenge", {"pool": "yggbrrpk"})])
    check("Wrong target", [Case("Target", "Thug", {"target": "thug", "pool": "yggbpp"})])
    check("End an effect", [Case("Name", "Blessed", {"pool": "yggrpk"})])
    figures = [
        Case("New value", 4, {"vex.characteristics.agility": 4, "pool": "ygggbrpk"}, {"Figure": "Agility"}),
        Case("Figure", "Ranged Light", {}),
        Case("New value", 0, {"boss.adversary": 0, "pool": "yggbppk"}, {"About": "Boss", "Figure": "Adversary"}),
    ]
    check("A figure", figures)
    nearer = {"ranges.boss-vex": "short", "ranges.thug-vex": "short", "pool": "yggbrk"}
    check("Range", [Case("Where", "Short range", nearer), Case("From", "Thug", nearer, {"Where": "Short range"})])
    modifiers = [
        Case(NAME, "Luck", effect({"name": "Luck"})),
        *[
            # Her blessing is one more boost.
            Case(label, 1, effect({field: 1}) | ({"pool": re.sub("(?=[rp])", "b", shot, count=1)} if shot else {}))
            for label, field, _, shot, _ in FIGURES
        ],
        Case("On which checks", "Only melee", effect({"boost": 1, "on": "melee"}), {"Boost": 1}),
        Case("Condition", "Disoriented", effect(condition="disoriented") | {"pool": "yggbrpkk"}),
        Case("Turns (0 for no limit)", 2, effect(until="turn_end", ends=3)),
        Case("The next check uses it up", False, effect(once=None)),
    ]
    check("Add a modifier", modifiers)
    gm.tap("Wrong target", "Another action")
    at_thug = next(each for each in Form(gm).fields()["In its place"]["options"] if each.startswith("Attack Thug"))
    gm.close_sheets()
    check("Another action", [Case("In its place", at_thug, {"target": "thug", "pool": "yggbpp"})])
    gm.tap("Wrong target")
    gm.button("Play it again").wait_for()
    tested = [
        "Roll a missing die",
        "Wrong target",
        "Add a modifier",
        "End an effect",
        "A figure",
        "Range",
        "Another action",
    ]
    assert Form(gm).fields()["What was wrong"]["options"] == tested


def test_every_tool_has_a_test(club):
    hurt = foe("boss", criticals=[{"roll": 58}])
    desk = Desk(club, vex(), hurt, foe("spy", hidden=True), environment=[{"name": "Din"}], vehicles=[car("van")])
    offered = set()
    for opener in ("Rulings", "Rule on Boss", re.compile("^Rule on Spy"), "Rule on Van"):
        desk.gm.tap(opener)
        offered |= set(desk.gm.top.locator(".menu-item strong").all_inner_texts())
        desk.gm.close_sheets()
    in_this_file = {
        *("Environment", "Clear the air", "Change the scene", "Add vehicles", "Story points", "Add combatants"),
        *("Damage or heal", "Adjust", "Range", "Add a modifier", "End an effect", "Call for a check"),
        *("Inflict a critical", "Heal a critical", "Roll a missing die", "Damage or repair", "Collision"),
    }
    with_no_field = {"Reveal", "Give a second slot", "Wait a round", "Remove"}
    of_the_table = {"Rewind", "Private note", "End the encounter", "Hand over"}
    assert offered - with_no_field - of_the_table == in_this_file


def test_an_open_form_follows_play_and_sends_only_its_changes(club):
    desk = Desk(club, vex(), foe("boss"), foe("thug"), size=PHONE)
    gm = desk.gm
    gm.tap("Rule on Boss")
    gm.look("structured-tools-phone")
    gm.tap("Adjust")
    expect(gm.button("Set it")).to_be_disabled()
    gm.look("structured-adjust-phone")
    Form(gm).fill({"Name": "Kell", "Critical": 2})
    desk.rule("inflict_damage", combatant="boss", amount=7)
    desk.rule("adjust", combatant="boss", weapons=[PISTOL | {"damage": 8}, KNIFE])
    expect(gm.field("Wounds")).to_have_value("5")
    gm.look("structured-adjust-open-phone")
    gm.finish("Set it")
    kell = desk.game()["boss"]
    weapons = [(weapon["name"], weapon["damage"], weapon["critical"]) for weapon in kell["weapons"]]
    assert (kell["name"], kell["wounds"], weapons) == ("Kell", 5, [("Pistol", 8, 2), ("Knife", "+1", 3)])

    gm.tap("Rule on Kell", "Adjust", gm.page.locator("summary", has_text="Weapons"), "Remove Pistol")
    gm.finish("Set it")
    assert desk.game()["boss"]["held"] == ["Knife"]
    gm.tap("Rule on Kell", "Range")
    expect(gm.button("Put them there")).to_be_disabled()
    gm.choose("Where", "Long range")
    gm.look("structured-range-phone")
    gm.finish("Put them there")
    assert desk.game()["ranges"] == {"boss-vex": "long", "thug-vex": "medium"}
    for tool, arriving in (("Wait a round", True), ("Enter now", False)):
        gm.tap("Rule on Kell", tool)
        gm.finish(tool)
        assert desk.game()["boss"]["arriving"] is arriving
    gm.tap("Rule on Kell", "Damage or heal")
    gm.look("structured-damage-phone")


@pytest.mark.parametrize("tool", ["Remove", "Heal a critical", "End an effect"])
def test_what_takes_something_away_can_be_undone(club, tool):
    desk = Desk(club, vex(), foe("boss", criticals=[{"roll": 58}]))
    before = desk.game()
    desk.gm.tap("Rule on Boss", tool)
    desk.gm.finish(tool)
    assert desk.game() != before
    seq = desk.gm.seq
    desk.gm.tap("Undo")
    desk.gm.reach(seq + 1)
    assert (desk.game(), desk.state()["view"]["status"]) == (before, "playing")


def test_after_a_win_the_gm_says_who_fights(club):
    desk = Desk(club, vex(), foe("boss"), foe("spy", hidden=True), kind="debate", size=PHONE)
    gm = desk.gm
    desk.rule("adjust", combatant="spy", name="Mole")
    desk.rule("adjust", combatant="boss", value="strain", to=20)
    gm.tap("Rulings")
    gm.sees("Mole (hidden)")
    gm.tap("Change the scene")
    expect(gm.button("Change the scene")).to_be_disabled()
    gm.look("structured-who-fights-phone")
    gm.choose("Boss", "Back, fully healed")
    gm.finish("Change the scene")
    game = desk.game()
    assert (game["kind"], game["boss"]["out"], game["turn"]["combatant"]) == ("combat", "", "vex")

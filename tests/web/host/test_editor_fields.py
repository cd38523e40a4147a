"""Every field of the editor, against the game that the referee makes of the draft."""

from playwright.sync_api import expect

from tests.web.forms import Case, Having, check_form
from tests.web.host.editing import draft_in, editor_of, game_in, table_from
from tests.web.kit import example

SWORD, FIST, SUIT = "weapons.Arming sword", "weapons.Bare fist", "armor.head"
GAMBESON = Having(name="Gambeson", dice=1, left=1)

# Aldo has B4 in every stat, so his tolerances start as 3, 5, 7, 8, 9 and 10.
A_FIGHTER = [
    Case("Name", "Aldous", {"name": "Aldous"}),
    Case("Side", "bridge", {"side": "bridge"}),
    Case("Fate", 2, {"artha.fate": 2}),
    Case("Persona", 1, {"artha.persona": 1}),
    Case("Deeds", 1, {"artha.deeds": 1}),
    Case("Will", "B5", {"stats.will": "B5", "hesitation": 5}),
    Case("Perception", "b5", {"stats.perception": "B5"}),
    Case("Agility", "5", {"stats.agility": "B5"}),
    Case("Speed", "B5", {"stats.speed": "B5", "reflexes": "B5", "toll.reflexes": 5}),
    Case("Power", "B5", {"stats.power": "B5", f"{SWORD}.ims": [4, 7, 10], f"{FIST}.ims": [3, 5, 7]}),
    Case("Forte", "B5", {"stats.forte": "B5", "tolerances": ["B3", "B6", "B8", "B9", "B10", "B11"]}),
    Case("Steel", "G6", {"steel": "G6"}),
    Case("Health", "B4", {"health": "B4"}),
    Case("Stride", 8, {"stride": 8}),
    Case("Reflexes", "B6", {"reflexes": "B6", "toll.reflexes": 6, "stated": ["reflexes"]}),
    Case("Hesitation", 2, {"hesitation": 2, "stated": ["reflexes", "hesitation"]}),
    Case(
        "Mortal",
        "B16",
        {"tolerances": ["B3", "B6", "B8", "B9", "B10", "B16"], "stated": ["reflexes", "hesitation", "tolerances"]},
    ),
    Case("Traumatic", "B14", {"tolerances": ["B3", "B6", "B8", "B9", "B14", "B16"]}),
    Case("Severe", "B12", {"tolerances": ["B3", "B6", "B8", "B12", "B14", "B16"]}),
    Case("Midi", "B10", {"tolerances": ["B3", "B6", "B10", "B12", "B14", "B16"]}),
    Case("Light", "B7", {"tolerances": ["B3", "B7", "B10", "B12", "B14", "B16"]}),
    Case("Superficial", "B4", {"tolerances": ["B4", "B7", "B10", "B12", "B14", "B16"]}),
    Case("Sword", "B6", {"skills.sword": "B6"}),
    Case("Inn Wise", "B2", {"skills.inn_wise": "B2"}),
    Case("Related to Sword", ["Inn Wise"], {"related.sword": ["inn_wise"]}),
    Case("Weapon power", 3, {f"{SWORD}.power": 3, f"{SWORD}.ims": [4, 8, 12]}),
    Case("Add", 1, {f"{SWORD}.add": 1}),
    Case("VA", 2, {f"{SWORD}.va": 2}),
    Case("Weapon speed", "x", {f"{SWORD}.speed": "X"}),
    Case("Length", "Longer", {f"{SWORD}.length": "longer"}),
    Case("Hands", "2", {f"{SWORD}.hands": 2}),
    Case("Shade", "G", {f"{SWORD}.shade": "G"}),
    Case("IMS", "2/5/9", {f"{SWORD}.ims": [2, 5, 9], f"{SWORD}.stated_ims": True}),
    Case("Readied: quicker to draw", True, {f"{SWORD}.readied": True}),
    Case("Skill", "Axe", {f"{SWORD}.skill": "axe"}),
    Case(
        "Weapon's name", "Old Faithful", {SWORD: None, "weapons.Old Faithful": Having(va=2), "weapon": "Old Faithful"}
    ),
    Case("In hand", "Mace", {"weapons.Old Faithful": None, "weapons.Mace": Having(power=2, va=1), "weapon": "Mace"}),
    Case("Covers", "Head", {"armor.left_arm": None, SUIT: GAMBESON}),
    Case("Armor", "Light mail", {f"{SUIT}.name": "Light mail", f"{SUIT}.dice": 3, f"{SUIT}.left": 3}),
    Case("Armor dice", 4, {f"{SUIT}.dice": 4, f"{SUIT}.left": 4}),
    Case("Dice lost", 1, {f"{SUIT}.lost": 1, f"{SUIT}.left": 3}),
    Case("Quality", "Superior", {f"{SUIT}.quality": "superior"}),
    Case("Armor's shade", "W", {f"{SUIT}.shade": "W"}),
    Case("Shield", "Heater, 3D", {"shield": 3}),
    Case("Two-weapon training", True, {"two_weapons": True}),
    Case("Trait 1", "Tall, and proud of it", {"traits": ["Tall, and proud of it"]}),
    Case("Gear 1", "Rope, 50 ft", {"gear": ["Rope, 50 ft"]}),
    Case("Notes", "Owes Bren money.", {"notes": "Owes Bren money."}),
    Case("Starts engaged with", ["Bren"], {"paired.0": ["aldo", "bren"]}),
    Case("Superficial wounds", 1, {"wounds": ["superficial"], "toll.ob": 1}),
    Case("Light wounds", 1, {"wounds": ["superficial", "light"], "toll.dice": 1, "toll.reflexes": 5}),
    Case("Midi wounds", 1, {"wounds": ["superficial", "light", "midi"], "toll.dice": 3, "toll.reflexes": 3}),
    Case("New skill", "Two-Fisted Fighting", {"skills.two_fisted_fighting": "B3"}),
]

A_FOE = [
    Case("Severe wounds", 1, {"bren": ["gm", "severe"]}),
    Case("Traumatic wounds", 1, {"bren": ["gm", "severe", "traumatic"]}),
    Case("Mortal wounds", 1, {"bren": ["gm", "severe", "traumatic", "mortal"]}),
    Case("Played by", "A player", {"bren": ["bren", "severe", "traumatic", "mortal"]}),
    Case(
        "Copies",
        2,
        {"bren": None, "bren-1": ["bren-1"], "bren-2": ["bren-2"]},
        {f"{w} wounds": 0 for w in ("Mortal", "Traumatic", "Severe")},
    ),
]

THE_TABLE = [
    Case("Name of the encounter", "At dawn", {"name": "At dawn"}),
    Case("Start at once", False, {"started": False}),
    Case("Players may throw real dice", True, {"typed_dice": True}),
    Case("Play by post", True, {"slow": True}),
]

FIGHT_RULES = [
    Case("Forfeits", False, {"forfeits": False}),
    Case("Play by", "The standard rules", {"forfeits": True}),
    Case("Help", False, {"help": False}),
    Case("Steel is tested from a wound that is", "Midi", {"steel_from": "midi"}),
    Case("Disarm against Disarm", "Skill, as published", {"matrix": "published"}),
    # Choosing a number adds its field, with the usual value in it.
    Case("Change a number", "Stance dice", {}),
    Case("Stance dice", 3, {"stance_dice": 3}),
    Case("Help dice 1", 0, {"help_dice": [0, 2]}, {"Change a number": "Help dice"}),
    Case("Help dice 2", 3, {"help_dice": [0, 3]}),
    Case("Change an action's cost", "Feint", {"costs.feint": 1}),
    Case("Cost of Feint", "2", {"costs.feint": 2}),
    # These two choose the cell that the button adds.
    Case("Action", "Feint", {}),
    Case("Against", "Counterstrike", {}),
]


def table_in(gm):
    table = table_from(draft_in(gm))
    house = {key: table["house"][key] for key in ("name", "typed_dice", "slow")}
    return house | {"started": table["scene"]["started"]}


def labels(cases):
    return [case.label for case in cases]


def test_every_field_of_a_fight(club):
    duel = example("duel")
    duel["combatants"][0] |= {"skills": {"sword": "B4", "inn_wise": "B4"}, "armor": {"left_arm": "Gambeson"}}
    duel["combatants"][1] |= {"control": "gm"}
    gm = editor_of(club, duel)

    def aldo():
        game = game_in(gm)
        paired = [sorted(who for who in game["fighters"] if who in str(pair)) for pair in game["pairs"].items()]
        return game["fighters"]["aldo"] | game["profiles"]["aldo"] | {"paired": paired}

    def worked_out():
        expect(gm.field("Mortal")).to_have_attribute("placeholder", aldo()["tolerances"][-1])

    gm.tap("Aldo")
    check_form(gm, A_FIGHTER, read=aldo, start=worked_out, elsewhere=[*labels(A_FOE), "Trait 2", "Gear 2"])
    gm.finish("Done")

    def seats_and_wounds():
        table = table_from(draft_in(gm) | {"start": False})
        return {who: [table["house"]["control"][who], *it["wounds"]] for who, it in table["game"]["fighters"].items()}

    gm.tap("Bren")
    check_form(gm, A_FOE, read=seats_and_wounds, elsewhere=["*"])
    gm.finish("Done")

    check_form(gm, THE_TABLE, read=lambda: table_in(gm), elsewhere=labels(FIGHT_RULES))
    check_form(gm, FIGHT_RULES, read=lambda: game_in(gm)["options"], elsewhere=labels(THE_TABLE))
    gm.tap("Change this cell")
    gm.fill("Feint against Counterstrike", "Ob 3")
    assert game_in(gm)["options"]["cells"] == {"feint/counterstrike": "Ob 3"}


def modifier_cases(group, path):
    """For a modifier that starts with a name alone."""
    figures = (
        *("boost", "setback", "difficulty", "damage", "upgrade", "upgrade_difficulty", "downgrade"),
        *("downgrade_difficulty", "remove_setback", "success", "advantage", "soak", "melee_defense", "ranged_defense"),
    )
    return [
        *[Case(f"{group} > {key.capitalize().replace('_', ' ')}", 1, {f"{path}.{key}": 1}) for key in figures],
        Case(f"{group} > On which checks", "Only melee", {f"{path}.on": "melee"}),
    ]


def weapon_cases(group, path):
    return [
        Case(f"{group} > Damage", "+3", {f"{path}.damage": "+3"}),
        Case(f"{group} > Critical", 2, {f"{path}.critical": 2}),
        Case(f"{group} > Range", "Long", {f"{path}.range": "long"}),
        Case(f"{group} > Qualities", "Limited Ammo 3, Odd (hot, wet)", {f"{path}.qualities": QUALITIES}),
    ]


QUALITIES = ["Limited Ammo 3", "Odd (hot, wet)"]
RALLY = "abilities.0"
KNIFE = {"name": "Knife", "skill": "melee", "damage": "+1", "critical": 3, "range": "engaged"}

A_CHARACTER = [
    Case("Name", "Vexa", {"name": "Vexa"}),
    Case("Side", "rogues", {"side": "rogues"}),
    Case("Brawn", 3, {"characteristics.brawn": 3}),
    Case("Agility", 4, {"characteristics.agility": 4}),
    Case("Intellect", 1, {"characteristics.intellect": 1}),
    Case("Cunning", 2, {"characteristics.cunning": 2}),
    Case("Willpower", 3, {"characteristics.willpower": 3}),
    Case("Presence", 3, {"characteristics.presence": 3}),
    Case("Soak", 5, {"soak": 5}),
    Case("Wound threshold", 15, {"wound_threshold": 15}),
    Case("Strain threshold", "", {"strain_threshold": 13}),
    Case("Melee defense", 1, {"melee_defense": 1}),
    Case("Ranged defense", 2, {"ranged_defense": 2}),
    Case("Ready for trouble", True, {"ready": True}),
    Case("Ranged Light", 3, {"skills.ranged_light": 3}),
    Case("Add a skill", "Cool", {"skills.cool": 1}),
    Case("Cool", 2, {"skills.cool": 2}),
    *weapon_cases("weapon 1", "weapons.0"),
    Case("weapon 1 > Skill", "Ranged Heavy", {"weapons.0.skill": "ranged_heavy", "weapons.0.hands": 2}),
    Case("weapon 1 > Shots fired", 2, {"uses.Pistol.times": 2}),
    Case("weapon 1 > Times damaged", 2, {"uses.Pistol.damaged": 2}),
    Case("Knife starts in hand", True, {"held": ["Pistol", "Knife"]}),
    Case("Pistol starts in hand", False, {"held": ["Knife"]}),
    Case("Talent 1", "Adversary 2", {"talents": ["Adversary 2"], "adversary": 2}),
    Case("Adversary", 3, {"talents": ["Adversary 3"], "adversary": 3}),
    Case("Talent 1", "Adversary 1", {"talents": ["Adversary 1"], "adversary": 1}),
    Case("Adversary", 0, {"talents": [], "adversary": 0}),
    Case("Durable", 2, {"durable": 2}),
    Case("Gear 1", "Rope, 50 ft", {"gear": ["Rope, 50 ft"]}),
    Case("ability 1 > Ability", "Inspire", {f"{RALLY}.name": "Inspire"}),
    Case("ability 1 > Costs", "Maneuver", {f"{RALLY}.cost": "maneuver"}),
    Case("ability 1 > Works on", "Ally", {f"{RALLY}.target": "ally"}),
    Case("ability 1 > Lasts", "Through the next turn", {f"{RALLY}.lasts": "next_turn"}),
    Case("ability 1 > Condition", "Staggered", {f"{RALLY}.condition": "staggered"}),
    Case("ability 1 > Strain", 1, {f"{RALLY}.strain": 1}),
    Case("ability 1 > Prepare", 1, {f"{RALLY}.prepare": 1}),
    Case("ability 1 > Uses (0 for any)", 1, {f"{RALLY}.uses": 1}),
    Case("ability 1 > Heals wounds", 1, {f"{RALLY}.heals_wounds": 1}),
    Case("ability 1 > Heals strain", 1, {f"{RALLY}.heals_strain": 1}),
    Case("ability 1 > Grants an action", True, {f"{RALLY}.grants_action": True}),
    Case("effect 1 > Name of the modifier", "Heartened", {f"{RALLY}.effects.0.name": "Heartened"}),
    *modifier_cases("effect 1", f"{RALLY}.effects.0"),
    Case("Notes", "Wanted in two ports.", {"notes": "Wanted in two ports."}),
    Case("Strength", "Brave", {"secrets.strength": "Brave"}),
    Case("Flaw", "Rash", {"secrets.flaw": "Rash"}),
    Case("Desire", "Gold", {"secrets.desire": "Gold"}),
    Case("Fear", "Heights", {"secrets.fear": "Heights"}),
    Case("A crowd of", 30, {"crowd": 30}),
    Case("Wounds", 4, {"wounds": 4}),
    Case("Strain", 3, {"strain": 3}),
    Case("Total on the table", 8, {"injuries.injury-1.roll": 8}),
    # The toughs stand at medium range, which is six squares, and short range is three from them.
    Case("Starts at", "Short", {"at": [3, 0]}),
    Case("weapon 2 > Weapon", "Dirk", {"weapons.1.name": "Dirk", "held": ["Dirk"]}),
    Case("Dead", True, {"out": "dead"}),
    Case("weapon 1 > Weapon", "Gun", {"weapons.0.name": "Gun", "uses.Pistol": None, "uses.Gun": Having(times=2)}),
]

AN_ADVERSARY = [
    Case("Minions", 4, {"count": 4, "standing": 4}),
    Case("Wounds for each", 6, {"wound_threshold": 6}),
    Case("Add a skill", "Cool", {"group_skills": ["melee", "cool"]}),
    Case(
        "Tier",
        "Nemesis",
        {"tier": "nemesis", "count": 1, "standing": None, "wound_threshold": 13}
        | {"group_skills": [], "skills.melee": 1, "skills.cool": 1},
    ),
    Case("A second slot", True, {"second_slot": True}),
    Case("Hidden", True, {"is_hidden": True}),
    Case("Played by", "A player", {"control": "player", "is_hidden": False}),
]

ON_A_MAP = [Case("Square across", 4, {"at": [4, 0]}), Case("Square down", -2, {"at": [4, -2]})]


def person_in(gm, who):
    game = game_in(gm)
    person = (game["people"] | game["hidden"])[who]
    return (
        person.pop("profile") | person | {"secrets": game["secrets"].get(who, {}), "is_hidden": who in game["hidden"]}
    )


def test_every_field_of_a_structured_sheet(club):
    alley = example("alley")
    vex = alley["combatants"][0]
    vex |= {
        "skills": {"ranged_light": 2},
        "weapons": [vex["weapons"][0] | {"fired": 1, "damaged": 1, "qualities": ["Limited Ammo 4"]}, KNIFE],
        "abilities": [{"name": "Rally", "effects": [{"name": "Rallied"}]}],
        "criticals": [{"roll": 7}],
        "dead": False,
    }
    gm = editor_of(club, alley)
    gm.tap("Vex")
    gm.sees("Knife starts in hand")
    twins = ["weapon 2 > *", "Talent 2", "Gear 2", "Dirk starts in hand"]
    unkept = ["motivations", "injuries.*.name"]
    check_form(
        gm, A_CHARACTER, read=lambda: person_in(gm, "vex"), ignore=unkept, elsewhere=twins + labels(AN_ADVERSARY)
    )
    gm.finish("Done")

    gm.tap("Street toughs")
    check_form(gm, AN_ADVERSARY, read=lambda: person_in(gm, "toughs"), elsewhere=["*"])
    gm.finish("Done")

    gm.top.get_by_label("Play on a map").check()
    gm.tap("Street toughs")
    gm.top.get_by_text("Injuries and position").click()
    gm.fill("Square across", 1)
    check_form(gm, ON_A_MAP, read=lambda: person_in(gm, "toughs"), elsewhere=["*"])


CAR = "rides.coupe"

A_SCENE = [
    Case("Between the sides", "Long", {"range": "long", "people.toughs.at": [9, 0]}),
    Case("Play on a map", True, {"grid": True}),
    Case("Play on a map", False, {"grid": False}),
    Case("Between the sides", "Short", {"range": "short", "people.toughs.at": [3, 0]}),
    Case("Strain buys more actions", False, {"options.extra_actions": False}),
    Case("Aim", "Lasts to your next attack", {"options.aim": "published"}),
    Case("Prone", "A setback, outside the cap", {"options.prone": "published"}),
    Case(
        "Movement",
        "3 squares a Move",
        {"options.movement": "published", "options.move_squares": 3, "options.long_squares": 17},
    ),
    Case("Rules", "As published", {}),
    Case(
        "Rules",
        "House rules",
        {"options.extra_actions": True, "options.move_squares": 6, "options.long_squares": 9}
        | {f"options.{rule}": "source" for rule in ("aim", "prone", "movement")},
    ),
    Case("Defense", 1, {f"{CAR}.vehicle.defense": 1}),
    Case("Most defense", 5, {"options.defense_cap": 5}),
    Case("Play by", "The standard rules", {"options.defense_cap": 4}),
    Case("Strain for an action", 3, {"options.action_strain": 3}),
    Case("Strain for a maneuver", 1, {"options.maneuver_strain": 1}),
    Case("Maneuvers a turn", 3, {"options.maneuver_limit": 3}),
    Case("Squares a Move", 4, {"options.move_squares": 4}),
    Case("Short, in squares", 2, {"options.short_squares": 2, "people.toughs.at": [2, 0]}),
    Case("Medium, in squares", 7, {"options.medium_squares": 7}),
    Case("Long, in squares", 12, {"options.long_squares": 12}),
    Case("Melee difficulty", 3, {"options.melee_difficulty": 3}),
    Case("Chase difficulty", 1, {"options.chase_difficulty": 1}),
    Case("Advantage for a quality", 3, {"options.quality_cost": 3}),
    Case("Strain for a failed argument", 1, {"options.failed_argument_strain": 1}),
    *modifier_cases("modifier 1", "environment.Fog"),
    Case("Name of the modifier", "Smoke", {"environment.Fog": None, "environment.Smoke": Having(boost=1)}),
    Case("Vehicle", "The van", {f"{CAR}.vehicle.name": "The van"}),
    Case("Speed", 3, {f"{CAR}.vehicle.speed": 3}),
    Case("Top speed", 2, {f"{CAR}.vehicle.top_speed": 2, f"{CAR}.vehicle.speed": 2}),
    Case("Silhouette", 3, {f"{CAR}.vehicle.silhouette": 3}),
    Case("Handling", -1, {f"{CAR}.vehicle.handling": -1}),
    Case("Armor", 1, {f"{CAR}.vehicle.armor": 1}),
    Case("Hull threshold", 5, {f"{CAR}.vehicle.hull_threshold": 5}),
    Case("System strain", 6, {f"{CAR}.vehicle.strain_threshold": 6}),
    Case("Hull trauma", 1, {f"{CAR}.vehicle.hull": 1}),
    Case("Strain taken", 1, {f"{CAR}.vehicle.strain": 1}),
    Case("Criticals", 1, {f"{CAR}.vehicle.criticals": 1}),
    *weapon_cases("weapon 1", f"{CAR}.vehicle.weapons.0"),
    Case("weapon 1 > Weapon", "Harpoon", {f"{CAR}.vehicle.weapons.0.name": "Harpoon"}),
    Case("weapon 1 > Skill", "Gunnery", {f"{CAR}.vehicle.weapons.0.skill": "gunnery"}),
    Case("Aboard > Vex", True, {f"{CAR}.vehicle.aboard": ["vex"], f"{CAR}.driver": "vex", f"{CAR}.party": True}),
    Case("Aboard > Street toughs", True, {f"{CAR}.vehicle.aboard": ["vex", "toughs"]}),
    Case(
        "Aboard > Vex (driving)",
        False,
        {f"{CAR}.vehicle.aboard": ["toughs"], f"{CAR}.driver": "toughs", f"{CAR}.party": False},
    ),
    Case("Goes on with the party", "Yes", {f"{CAR}.party": True}),
    Case("Kind", "Chase", {"kind": "driving"}),
    Case("In front", "Gang", {"fleeing": "gang"}),
    Case("Destroyed", True, {f"{CAR}.out": "destroyed"}),
]


def test_every_field_of_a_structured_scene(club):
    gun = {"name": "Gun", "skill": "ranged_heavy", "damage": 3, "range": "short"}
    coupe = example("chase")["vehicles"][0] | {"aboard": [], "handling": 0, "weapons": [gun]}
    gm = editor_of(club, example("alley", environment=[{"name": "Fog"}], vehicles=[coupe]))
    check_form(gm, A_SCENE, read=lambda: game_in(gm), elsewhere=[*labels(THE_TABLE), "* > Street toughs (driving)"])

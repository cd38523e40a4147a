from tests.narrative.structured.kit import KNIFE, PISTOL, PUBLISHED, RIFLE, Scene, car, crew, gang, minions


def detail(scene, seat="vex"):
    return scene.prompts(seat)[0].detail


def test_a_card_lists_what_each_maneuver_can_name_as_it_changes():
    weapons = [{**KNIFE, "qualities": ["Prepare 1"]}, {**PISTOL, "qualities": ["Limited Ammo 1"]}]
    scene = Scene(crew("vex", weapons=weapons, held=["Pistol"], gear=["Rope"]), gang("boss")).turn("vex")
    assert scene.card("vex").items == {
        "attack": ["Pistol", "Knife"],
        "draw": ["Knife", "Rope"],
        "stow": ["Pistol"],
        "reload": [],
        "prepare": ["Knife"],
    }
    scene.attack()
    scene.maneuver("vex", "draw", item="Rope")
    items = scene.card("vex").items
    assert (items["reload"], items["draw"], items["stow"]) == (["Pistol"], ["Knife"], ["Pistol", "Rope"])


def test_a_vehicle_s_weapons_are_listed_for_those_aboard_and_bare_hands_for_the_unarmed():
    scene = Scene(crew("vex"), gang("boss", weapons=[]), vehicles=[car("van", "vex", weapons=[RIFLE])])
    assert [scene.card(who).items["attack"] for who in ("vex", "boss")] == [["Pistol", "Rifle"], ["Unarmed"]]


def test_a_card_says_how_strain_is_paid_and_who_may_buy_actions():
    sheets = crew("vex"), gang("rival", tier="rival"), minions("mob", 2, 4)
    cards = Scene(*sheets).shown.combatants.values()
    assert [(card.strain_track, card.may_buy_actions) for card in cards] == [
        ("strain", True),
        ("wounds", True),
        ("wounds", False),
    ]
    assert not Scene(options=PUBLISHED).card("vex").may_buy_actions


def test_only_a_nemesis_in_sight_and_without_one_may_get_a_second_slot():
    scene = Scene(crew("vex"), gang("boss"), gang("spy", hidden=True))
    assert [scene.card(who).may_get_second_slot for who in ("vex", "boss", "spy")] == [False, True, False]
    scene.gm("second_slot", combatant="boss")
    assert not scene.card("boss").may_get_second_slot


def test_a_turn_says_whether_a_story_point_can_be_spent():
    scene = Scene().turn("vex")
    assert detail(scene).story_point
    scene.do("vex", "story_point")
    assert not detail(scene).story_point


def test_a_spend_gives_each_line_s_words_and_how_often_the_advantage_pays_for_it():
    scene = Scene(crew("vex", strain=5), gang("boss")).turn("vex")
    scene.attack(roll="Triumph A A")
    times = {purchase.words: purchase.times for purchase in detail(scene).purchases}
    # The critical costs 3 advantage, so here it takes the Triumph.
    assert (times["heal 1 strain"], times["a boost for Vex"], times["a critical"]) == (2, 1, 0)

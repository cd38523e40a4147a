"""The GM's leave is for one combatant's one refused act, and is as secret or as hidden as that act."""

import pytest

from tests.duelling import AVOID, Duel, script
from tests.engine.looking import checks, known_to, opened, released
from tests.narrative.structured.kit import Scene, crew, gang

FOUR_STRIKES = "strike, strike / strike / strike"
BREAKING = {
    "weapon_speed": FOUR_STRIKES,
    "action_count": "avoid, avoid / avoid, avoid / avoid",
    "uneven_volleys": "avoid, avoid, avoid / avoid / ",
}


def volleys(words):
    command = script("aldo", words)
    return command | {"volleys": [[move for move in volley if move["action"]] for volley in command["volleys"]]}


def ask_the_gm(game, seat, command):
    game.send(seat, {"type": "challenge_refusal", "command": command, "prompt": game.prompts(seat)[0].id})
    return game.table.seq


def allowed_script(code, how, sent=None):
    duel = Duel()
    assert duel.refusal(duel.send, "aldo", volleys(BREAKING[code])).code == code
    if how == "verdict":
        duel.gm("verdict", challenge=ask_the_gm(duel, "aldo", volleys(BREAKING[code])), verdict="allowed")
    else:
        duel.gm("allow", seat="aldo", code=code)
    duel.send("aldo", volleys(sent or BREAKING[code]))
    return duel


@pytest.mark.parametrize("how", ["verdict", "allow"])
@pytest.mark.parametrize("seat", ["bren", "spectator"])
def test_others_cannot_tell_which_rule_a_script_breaks_or_whether_it_does(how, seat):
    worlds = [allowed_script(code, how) for code in BREAKING] + [allowed_script("weapon_speed", how, sent=AVOID)]
    assert len({known_to(duel, seat) for duel in worlds}) == 1


def test_the_gm_is_told_the_rule_and_not_the_script_and_everyone_is_once_it_is_opened():
    duel = allowed_script("weapon_speed", "verdict")
    assert "Aldo challenges a refusal, in secret: weapon speed." in duel.story("gm")
    assert "Aldo challenges a refusal. The rule is a secret." in duel.story("bren")
    assert duel.view("gm").you.refusals == duel.view("aldo").you.refusals == {2: "weapon_speed"}
    assert b"strike" not in b"".join(duel.journal.export("gm").splitlines()[2:])
    duel.check_log()
    assert "Aldo may break a rule once, in secret: weapon speed." in opened(duel).story("bren")
    assert checks(duel) == ("ok", "ok", "ok")


def test_a_script_with_an_action_too_many_plays_them_all():
    duel = allowed_script("action_count", "allow")
    duel.script(bren=AVOID)
    met = [event.acts["aldo"] for event in duel.events() if "aldo" in getattr(event, "acts", ())]
    assert [act.instead for act in met] == [""] * 5


def test_a_leave_for_a_script_ends_with_the_next_one_that_is_locked():
    duel = allowed_script("weapon_speed", "allow", sent=AVOID)
    assert duel.view("aldo").you.leaves == ()
    duel.do("aldo", "unlock")
    assert duel.refusal(duel.script, aldo=FOUR_STRIKES).code == "weapon_speed"


def two_maneuvers(scene, who):
    scene.maneuver(who, "aim")
    scene.maneuver(who, "aim", "strain")


def third(who):
    return {"type": "maneuver", "combatant": who, "maneuver": "take_cover", "pay": "action"}


def ambush():
    return Scene(crew("vex"), gang("boss"), gang("sniper", hidden=True))


@pytest.mark.parametrize("turn", ["vex", "boss"])
def test_a_leave_on_a_hidden_turn_works_once_and_looks_like_a_note(turn):
    hiding, alone = ambush().turn(turn), Scene().turn(turn)
    before = hiding.table.seq
    two_maneuvers(hiding, "sniper")
    assert hiding.refusal(hiding.send, "gm", third("sniper")).code == "maneuver_limit"
    hiding.gm("allow", seat="gm", code="maneuver_limit")
    hiding.send("gm", third("sniper"))
    assert hiding.refused(hiding.maneuver, "sniper", "drop_prone", "strain") == "maneuver_limit"
    assert hiding.table.seq == before + 4
    for _ in range(4):
        alone.gm("note")
    for seat in ("vex", "spectator"):
        assert hiding.story(seat) == alone.story(seat)
        assert hiding.view(seat) == alone.view(seat)
        assert b"maneuver_limit" not in b"".join(hiding.journal.export(seat).splitlines()[2:])
    hiding.check_log()
    assert checks(opened(hiding)) == ("ok", "ok", "ok")


@pytest.mark.parametrize("turn", ["vex", "boss"])
def test_a_leave_that_a_hidden_combatant_did_not_use_is_nobody_else_s(turn):
    scene = ambush().turn(turn)
    two_maneuvers(scene, "sniper")
    if turn == "boss":
        two_maneuvers(scene, "boss")
    scene.gm("allow", seat="gm", code="maneuver_limit")
    scene.do("sniper", "end_turn")
    if turn == "vex":
        two_maneuvers(scene.turn("boss"), "boss")
    assert scene.refusal(scene.send, "gm", third("boss")).code == "maneuver_limit"


def test_a_leave_that_names_its_prompt_is_for_that_combatant_and_as_public_as_they_are():
    scene = ambush().turn("boss")
    two_maneuvers(scene, "boss")
    two_maneuvers(scene, "sniper")
    prompts = {prompt.combatant: prompt.id for prompt in scene.prompts("gm")}
    scene.gm("allow", seat="gm", code="maneuver_limit", prompt=prompts["boss"])
    assert scene.refusal(scene.send, "gm", third("sniper")).code == "maneuver_limit"
    scene.gm("allow", seat="gm", code="maneuver_limit", prompt=prompts["sniper"])
    scene.send("gm", third("sniper"))
    assert scene.view("vex").seats["gm"].allowed == ("maneuver_limit",)
    scene.send("gm", third("boss"))
    assert scene.view("vex").seats["gm"].allowed == ()
    scene.check_log()


def test_the_gm_cannot_give_a_hidden_combatant_away_by_challenging_a_refusal():
    scene = ambush()
    two_maneuvers(scene, "sniper")
    assert scene.refusal(ask_the_gm, scene, "gm", third("sniper")).code == "hidden"
    scene.send("gm", {"type": "challenge_refusal", "command": {"type": "story_point", "combatant": "sniper"}})
    assert "sniper" not in known_to(scene, "vex")


@pytest.mark.parametrize("verdict_first", [True, False])
def test_a_leave_that_is_not_used_for_the_refused_act_is_gone(verdict_first):
    scene = Scene()
    two_maneuvers(scene, "vex")
    challenge = ask_the_gm(scene, "vex", third("vex"))
    steps = [lambda: scene.gm("verdict", challenge=challenge, verdict="allowed"), lambda: scene.turn("vex")]
    for step in steps if verdict_first else reversed(steps):
        step()
    two_maneuvers(scene, "vex")
    assert scene.refusal(scene.send, "vex", third("vex")).code == "maneuver_limit"
    assert scene.view().seats["vex"].allowed == ()


def test_a_leave_lasts_while_its_act_waits_for_real_dice():
    scene = Scene()
    scene.attack()
    scene.leave_the_rest()
    scene.gm("allow", seat="vex", code=scene.refused(scene.attack))
    assert scene.attack(roll="S").successes == 1
    assert checks(opened(scene)) == ("ok", "ok", "ok")


def test_a_seat_that_owes_nothing_has_no_refused_act_to_allow():
    scene = Scene().turn("boss")
    assert scene.refusal(scene.gm, "allow", seat="vex", code="maneuver_limit").code == "stale_prompt"


@pytest.mark.parametrize("upto", [5, 6])
def test_a_challenge_or_a_leave_from_version_1_still_lets_the_script_through(upto):
    game = released("fight", upto)
    if upto == 5:
        game.gm("verdict", challenge=5, verdict="allowed")
    game.send("aldo", script("aldo", FOUR_STRIKES))
    assert game.view().seats["aldo"].allowed == ()
    assert checks(opened(game)) == ("ok", "ok", "ok")


def test_a_maneuver_that_is_impossible_as_well_as_one_too_many_is_not_waivable():
    scene = Scene()
    scene.maneuver("vex", "take_cover")
    scene.maneuver("vex", "aim", "strain")
    in_cover_already = scene.refusal(scene.send, "vex", third("vex"))
    assert (in_cover_already.code, in_cover_already.waivable) == ("maneuver_limit", False)
    assert scene.refusal(scene.maneuver, "vex", "drop_prone", "strain").waivable


def test_a_script_is_waivable_only_if_each_thing_that_is_wrong_with_it_is():
    duel = Duel()
    both = volleys("strike, strike / strike, strike / strike")
    for code in ("action_count", "weapon_speed"):
        refusal = duel.refusal(duel.send, "aldo", both)
        assert (refusal.code, refusal.waivable) == (code, True)
        duel.gm("allow", seat="aldo", code=code)
    duel.send("aldo", both)
    no_ally = duel.refusal(duel.send, "bren", script("bren", "avoid, avoid / avoid, avoid / command"))
    assert (no_ally.code, no_ally.waivable) == ("action_count", False)


def test_what_the_gm_sends_for_a_player_is_waivable_with_that_player_s_leave():
    scene = Scene()
    two_maneuvers(scene, "vex")
    [prompt] = scene.prompts("vex")
    acting = {"type": "act_for", "prompt": prompt.id, "command": third("vex")}
    assert scene.refusal(scene.send, "gm", acting).waivable
    scene.gm("allow", seat="vex", code="maneuver_limit", prompt=prompt.id)
    scene.send("gm", acting)
    assert "cover" in scene.table.game.who("vex").effects


def test_the_gm_is_offered_a_challenge_to_allow_only_while_the_leave_would_work():
    scene = Scene()
    two_maneuvers(scene, "vex")
    one_too_many = ask_the_gm(scene, "vex", third("vex"))
    ask_the_gm(scene, "vex", third("vex") | {"maneuver": "aim"})
    assert (scene.view("gm").you.allowable, scene.view("vex").you.allowable) == ((one_too_many,), ())
    scene.end_turn()
    assert scene.view("gm").you.allowable == ()
    assert checks(opened(scene)) == ("ok", "ok", "ok")

import pytest

from tests.duelling import AVOID, BLOCK_FIRST, STRIKE_FIRST, script
from tests.kit import Game, example, plain
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine.projection.history import disputes_of
from tiltyard.events import table as ev

THREE_MANEUVERS = [{"maneuver": "aim", "pay": pay} for pay in ("free", "strain", "action")]


def secrets_seen(game, seat):
    return str(plain(game.view(seat).you.secrets)) + str(plain(game.entries(seat)))


@pytest.mark.parametrize(
    "ruling", [{"type": "end"}, {"type": "peek", "combatant": "aldo"}, {"type": "rewind", "to": 1}]
)
def test_a_ruling_is_the_gm_s_and_is_public_with_its_reason(duel, ruling):
    duel.script(aldo=AVOID)
    assert duel.refusal(duel.send, "bren", ruling | {"text": "Please."}).code == "gm_only"
    assert duel.refusal(duel.send, "gm", ruling).code == "text_needed"
    duel.send("gm", ruling | {"text": "The bridge gives way."})
    assert duel.story("spectator")[-1] == "GM: The bridge gives way."


def test_a_peek_shows_the_gm_this_script_and_no_later_one(duel):
    duel.script(aldo="feint, feint / feint / feint")
    assert "feint" not in secrets_seen(duel, "gm")
    duel.gm("peek", combatant="aldo")
    assert "feint" in str(plain(duel.view("gm").you.secrets))
    assert "The GM sees Aldo's secrets." in duel.story("bren")
    assert "feint" not in secrets_seen(duel, "bren")
    duel.do("aldo", "unlock")
    duel.script(aldo="disarm, disarm / disarm / disarm")
    assert "disarm" not in secrets_seen(duel, "gm")
    duel.check_log()


def test_a_combatant_handed_over_is_played_by_the_other_seat(duel):
    duel.gm("hand_over", combatant="aldo", seat="gm")
    assert [prompt.combatant for prompt in duel.prompts("gm")] == ["aldo"]
    assert duel.refusal(duel.send, "aldo", script("aldo", AVOID)).code == "not_yours"
    duel.send("gm", script("aldo", AVOID))
    duel.check_log()


def test_the_gm_acts_for_a_seat_only_by_saying_so(duel):
    assert duel.refusal(duel.send, "gm", script("aldo", AVOID)).code == "not_yours"
    duel.send("gm", {"type": "act_for", "prompt": duel.prompt_id("aldo"), "command": script("aldo", AVOID)})
    assert "The GM acts for Aldo." in duel.story()
    assert duel.prompts("aldo") == []
    assert b"avoid" not in duel.journal.export("bren").splitlines()[-1]


def test_moving_on_plays_the_standing_script_unseen(duel):
    duel.send("aldo", script("aldo", "feint, feint / feint / feint") | {"type": "standing_script"})
    duel.send("gm", {"type": "move_on", "prompt": duel.prompt_id("aldo")})
    assert "The GM moves on without Aldo." in duel.story()
    assert "feint" in str(plain(duel.entries("aldo")[-1]))
    assert "feint" not in secrets_seen(duel, "gm")


def test_an_ending_can_be_taken_back(duel):
    duel.gm("end", winner="ford")
    assert (duel.view().ending.winner, duel.prompts("aldo")) == ("ford", [])
    duel.gm("reopen")
    assert duel.view().status == "playing"
    duel.script(aldo=AVOID)


def test_only_a_finished_encounter_opens_and_later_secrets_are_secret_again(duel):
    duel.script(aldo="feint, feint / feint / feint")
    assert duel.refusal(duel.gm, "open").code == "not_ended"
    duel.gm("end")
    duel.gm("open")
    assert "feint" in secrets_seen(duel, "spectator")
    duel.gm("reopen")
    duel.do("aldo", "unlock")
    duel.script(aldo="disarm, disarm / disarm / disarm")
    assert "disarm" not in secrets_seen(duel, "spectator")


def test_a_player_takes_back_their_own_last_command(duel):
    before = duel.view().game
    duel.script(aldo=AVOID)
    duel.send("bren", {"type": "say", "text": "Chat does not count as play."})
    assert duel.refusal(duel.send, "bren", {"type": "take_back"}).code == "cannot_take_back"
    duel.send("aldo", {"type": "take_back"})
    assert duel.view().game == before
    assert duel.refusal(duel.send, "aldo", {"type": "take_back"}).code == "cannot_take_back"


def test_what_rolled_or_revealed_cannot_be_taken_back(duel):
    duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    assert duel.refusal(duel.send, "bren", {"type": "take_back"}).code == "cannot_take_back"


def test_a_rewind_to_just_before_a_reveal_waits_for_the_gm(duel):
    duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    duel.gm("rewind", to=3)
    assert [prompt.kind for prompt in duel.prompts("gm")] == ["resume"]
    assert duel.refusal(duel.send, "aldo", {"type": "resume"}).code == "gm_only"
    assert "VolleyRevealed" in duel.names_of(duel.send("gm", {"type": "resume"}))


@pytest.mark.parametrize("to", [2, 99])
def test_a_rewind_goes_to_an_earlier_commit(duel, to):
    duel.script(aldo=AVOID)
    assert duel.refusal(duel.gm, "rewind", to=to).code == "no_such_commit"


@pytest.mark.parametrize(
    ("verdict", "words", "then"),
    [
        ({"verdict": "upheld"}, "the result stands", "Said"),
        ({"verdict": "rewound"}, "play goes back", "Rewound"),
        (
            {"verdict": "corrected", "correction": {"type": "adjust", "combatant": "bren", "down": True}},
            "the result is corrected",
            None,
        ),
    ],
)
def test_a_challenge_and_its_verdict_stay_with_the_commit(duel, verdict, words, then):
    duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    duel.send("bren", {"type": "challenge", "commit": 5, "text": "My Block should have worked."})
    at, game = duel.table.seq, duel.table.game
    assert disputes_of(duel.table, 5) == [f"Challenged by Bren in #{at}; no verdict yet."]
    events = duel.gm("verdict", challenge=at, **verdict)
    assert then is None or then in duel.names_of(events)
    assert (duel.table.game == game) == (verdict["verdict"] == "upheld")
    assert duel.refusal(duel.gm, "verdict", challenge=at, verdict="upheld").code == "already_settled"
    duel.gm("rewind", to=1)
    assert disputes_of(duel.table, 5) == [f"Challenged by Bren in #{at}; in #{at + 1} {words}."]


def vex_to_act():
    game = Game(example("alley"))
    while not any(ask.kind == "turn" and ask.seat == "vex" for ask in game.open_asks()):
        game.play_default()
    return game


def test_a_refusal_is_challenged_and_then_allowed_once():
    game = vex_to_act()
    for maneuver in THREE_MANEUVERS[:2]:
        game.do("vex", "maneuver", **maneuver)
    third = {"type": "maneuver", "combatant": "vex", "maneuver": "guarded_stance", "pay": "action"}
    refusal = game.refusal(game.send, "vex", third)
    assert refusal.code == "maneuver_limit"
    game.send("vex", {"type": "challenge_refusal", "command": third, "prompt": game.prompts("vex")[0].id})
    assert game.story()[-1] == f"Vex challenges a refusal: {refusal.message}"
    game.gm("verdict", challenge=game.table.seq, verdict="allowed")
    assert ev.RuleWaived("vex", "maneuver_limit") in game.send("vex", third)
    fourth = third | {"maneuver": "aim", "pay": "strain"}
    assert game.refusal(game.send, "vex", fourth).code == "maneuver_limit"


def test_a_challenged_refusal_of_a_script_keeps_the_script_sealed(duel):
    illegal = script("aldo", "feint, feint, feint / feint / feint")
    duel.send("aldo", {"type": "challenge_refusal", "command": illegal, "prompt": duel.prompt_id("aldo")})
    assert duel.view("gm").you.refusals[2] == duel.refusal(duel.send, "aldo", illegal).code
    assert b"feint" not in duel.journal.export("gm").splitlines()[-1]
    assert b"feint" in duel.journal.export("aldo").splitlines()[-1]


def test_a_command_that_would_be_accepted_is_no_refusal_to_challenge(duel):
    challenge = {"type": "challenge_refusal", "command": script("aldo", AVOID), "prompt": duel.prompt_id("aldo")}
    assert duel.refusal(duel.send, "aldo", challenge).code == "not_refused"


def test_an_erased_line_is_gone_and_the_chain_still_verifies(duel):
    duel.send("aldo", {"type": "say", "text": "My address is 12 Ford Lane."})
    assert duel.refusal(duel.send, "bren", {"type": "erase", "commit": 2}).code == "not_yours"
    assert duel.refusal(duel.send, "gm", {"type": "erase", "commit": 1}).code == "nothing_to_erase"
    duel.send("aldo", {"type": "erase", "commit": 2})
    duel.gm("end")
    duel.gm("open")
    log = duel.journal.export("gm").decode()
    assert "Ford Lane" not in log
    assert "Aldo: [erased]" in duel.story()
    report = verify_text(log)
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok")

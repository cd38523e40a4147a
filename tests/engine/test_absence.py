"""Play goes on without someone: standing orders, deadlines and bots."""

from tests.duelling import AVOID, Duel, script
from tiltyard.events import table as ev


def leave_a_standing_script(duel, seat):
    duel.send(seat, script(seat, AVOID) | {"type": "standing_script"})


def test_standing_orders_answer_a_kind_of_prompt_and_are_marked(duel):
    events = duel.send("aldo", {"type": "set_orders", "orders": ["script"]})
    assert ev.ActedFor("aldo", "orders") in events
    assert [waiting.seat for waiting in duel.view().waiting.values()] == ["bren"]


def test_orders_name_real_kinds(duel):
    assert "'script'" in duel.refusal(duel.send, "aldo", {"type": "set_orders", "orders": ["scirpt"]}).message


def test_a_deadline_plays_the_default_once_and_is_marked():
    duel = Duel(deadline=60)
    duel.script(aldo=AVOID)
    assert duel.wait(59) == []
    assert [e for e in duel.wait(1) if type(e) is ev.ActedFor] == [ev.ActedFor("bren", "deadline")]
    assert "The deadline passes for Bren, and the default is played." in duel.story()
    assert duel.wait(0) == []


def test_one_player_s_answer_does_not_extend_another_s_deadline():
    duel = Duel(deadline=60)
    due = duel.prompts("bren")[0].deadline
    duel.wait(30)
    duel.script(aldo=AVOID)
    assert duel.prompts("bren")[0].deadline == due


def test_time_given_back_moves_the_deadline_and_is_nobody_s_move():
    duel = Duel(deadline=60)
    duel.script(aldo=AVOID)
    move, due = duel.view().last_move, duel.prompts("bren")[0].deadline
    duel.send("referee", {"type": "extend_deadlines", "by": 3 * 3_600_000 + 7_000})
    assert duel.prompts("bren")[0].deadline == due + 10_807_000
    assert duel.story()[-1] == "The server was off, so the deadline moves back by 3 hours."
    assert move is not None and duel.view().last_move == move
    assert duel.wait(3 * 3600) == []


def test_back_in_live_play_no_deadline_fires():
    duel = Duel(slow=True, deadline=60)
    duel.gm("set_pace")
    assert duel.wait(3600) == []


def test_play_pauses_after_three_exchanges_with_no_person():
    duel = Duel(deadline=60)
    for seat in ("aldo", "bren"):
        leave_a_standing_script(duel, seat)
    for _ in range(10):
        duel.wait(60)
    assert (duel.view().round, duel.view().paused) == (4, "unattended")
    assert duel.table.house.deadlines == {}
    duel.script(aldo=AVOID)
    assert duel.view().paused == ""
    duel.wait(60)
    assert duel.view().round == 5


def test_a_bot_plays_a_seat_until_it_is_taken_back(duel):
    assert duel.refusal(duel.send, "aldo", {"type": "seat_bot", "seat": "bren"}).code == "not_yours"
    duel.gm("seat_bot", seat="bren")
    assert (duel.entries("aldo")[-1].seat, duel.entries("aldo")[-1].bot) == ("bren", True)
    duel.send("bren", {"type": "seat_bot", "seat": "bren", "playing": False})
    duel.do("bren", "unlock")
    assert len(duel.prompts("bren")) == 1


def test_an_encounter_that_says_so_waits_for_the_gm():
    duel = Duel(start=False)
    assert (duel.view().status, duel.prompts("aldo")) == ("waiting", [])
    duel.play_default()
    assert [prompt.kind for prompt in duel.prompts("aldo")] == ["script"]

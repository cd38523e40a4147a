import hmac
from collections import Counter

from tests.duelling import AVOID, BLOCK_FIRST, STRIKE_FIRST, Duel
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine.core.dice import face_of
from tiltyard.events import table as ev


def faces(events, kind=ev.DiceRolled):
    found = {}
    for event in events:
        if type(event) is kind:
            found.setdefault(event.combatant, []).extend(face.value for face in event.faces)
    return found


def test_a_face_is_the_documented_hmac():
    number = int(hmac.new(b"seed", b"ab,7:0", "sha256").hexdigest()[:16], 16)
    assert face_of("seed", "ab,", 7, 6) == number % 6 + 1


def test_faces_are_even():
    counts = Counter(face_of("seed", "", counter, 12) for counter in range(12_000))
    assert sorted(counts) == list(range(1, 13))
    # 31.3 is the chi-square bound for 11 degrees of freedom at 0.1%.
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 31.3


def test_chat_cannot_shift_the_dice():
    quiet, noisy = Duel(), Duel()
    noisy.send("aldo", {"type": "say", "text": "One more line, for luck."})
    assert faces(quiet.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)) == faces(
        noisy.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    )


def test_a_player_s_random_value_goes_into_later_dice_once():
    duel = Duel(seed=None)
    entropy = {"type": "add_entropy", "value": "00112233445566778899aabbccddeeff"}
    duel.send("aldo", entropy)
    assert duel.refusal(duel.send, "aldo", entropy).code == "entropy_added"
    rolled = [
        face for e in duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST) if type(e) is ev.DiceRolled for face in e.faces
    ]
    seed = duel.send("bren", {"type": "reveal_seed"})[0].seed
    assert [face.value for face in rolled] == [
        face_of(seed, entropy["value"] + ",", face.counter, 6) for face in rolled
    ]


def test_a_seeded_encounter_says_so_and_takes_no_values(duel):
    assert duel.view().seeded
    assert "seed" in duel.story()[0]
    assert duel.refusal(duel.send, "aldo", {"type": "add_entropy", "value": "0" * 32}).code == "seeded"


def test_salts_never_come_from_the_seed():
    one, other = (Duel(seed=5).script(aldo=AVOID)[:3] for _ in range(2))
    assert {event.seal for event in one}.isdisjoint(event.seal for event in other)


def test_a_revealed_seed_proves_the_dice_so_far_and_a_fresh_one_is_sealed():
    duel = Duel(seed=None)
    duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    assert verify_text(duel.journal.export("aldo").decode()).dice == "sealed"
    revealed, fresh = duel.send("aldo", {"type": "reveal_seed"})
    assert fresh.seed != revealed.seed
    assert fresh.seed.encode() not in duel.journal.export("gm")
    assert verify_text(duel.journal.export("aldo").decode()).dice == "ok"


def test_a_rewind_is_no_free_reroll(duel):
    first = faces(duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST))
    duel.gm("rewind", to=1)
    again = duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    assert faces(again, ev.DiceReused) == first
    assert faces(again) == {}


def test_two_rewinds_keep_each_face_once(duel):
    first = faces(duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST))
    for _ in range(2):
        duel.gm("rewind", to=1)
        assert faces(duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST), ev.DiceReused) == first
    assert duel.table.dice.public.kept == {}


def test_a_reroll_is_its_own_ruling(duel):
    duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    duel.gm("rewind", to=1, reroll=True)
    again = duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
    assert faces(again, ev.DiceReused) == {}
    assert len(faces(again)["aldo"]) >= 4


def throwing_aldo():
    duel = Duel(typed_dice=True)
    duel.keep("aldo", "roll")
    duel.script(aldo=BLOCK_FIRST, bren=STRIKE_FIRST)
    return duel


def test_real_dice_are_asked_for_and_marked():
    duel = throwing_aldo()
    [prompt] = duel.prompts("aldo")
    assert (prompt.kind, len(prompt.detail.dice)) == ("roll", 4)
    typed = duel.send("aldo", {"type": "roll", "faces": [6, 5, 4, 1]})[0]
    assert [(face.value, face.typed) for face in typed.faces] == [(6, True), (5, True), (4, True), (1, True)]
    assert "Aldo throws real dice." in duel.story()


def test_real_dice_must_be_as_many_as_asked_and_possible():
    duel = throwing_aldo()
    assert "4 dice" in duel.refusal(duel.send, "aldo", {"type": "roll", "faces": [6, 6, 6, 6, 6]}).message
    assert "1 to 6" in duel.refusal(duel.send, "aldo", {"type": "roll", "faces": [7, 1, 1, 1]}).message
    assert duel.refusal(duel.send, "bren", {"type": "roll", "faces": [1, 1, 1, 1]}).code == "not_yours"


def test_typing_or_not_cannot_reroll_the_other_side():
    typed, left = throwing_aldo(), throwing_aldo()
    typed.send("aldo", {"type": "roll", "faces": [1, 1, 1, 1]})
    left.send("aldo", {"type": "roll"})
    assert faces(typed.events())["bren"][:5] == faces(left.events())["bren"][:5]


def test_the_server_rolls_unless_the_encounter_allows_real_dice(duel):
    duel.keep("aldo", "roll")
    assert "FacesAsked" not in duel.names_of(duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST))

import pytest

from tests.live import KEY
from tests.web.kit import LAPTOP, PHONE, example


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_host_brings_a_deleted_encounter_back_and_then_deletes_it_for_good(club, size, request):
    name = f"Misclick on a {request.node.callspec.id}"
    seats, host = club.create(example("alley", name=name)), club.host(size)
    host.tap(f"Delete {name}")
    host.finish("Delete it")
    host.page.get_by_text("Deleted (").click()
    host.look(f"deleted-{request.node.callspec.id}")
    host.tap(f"Bring back {name}")
    host.sees("is back, and its links work again")
    club.phone(seats["vex"]).sees("Round 1")

    host.tap(f"Delete {name}")
    host.finish("Delete it")
    if not host.page.get_by_label(f"Delete {name} for good").is_visible():
        host.page.get_by_text("Deleted (").click()
    host.tap(f"Delete {name} for good")
    host.finish("Delete it")
    assert name not in str(club.ask({"type": "list", "key": KEY}))


def test_the_host_is_told_before_bringing_back_an_encounter_moves_the_party(club):
    seats = club.create(example("duel"))
    for message in ({"type": "next", "encounter": {"name": "The roof"}}, {"type": "take_back_next"}):
        club.ask({"type": "join", "token": seats["gm"]}, message)
    host = club.host()
    host.tap(host.page.get_by_text("Deleted (1)"), "Bring back The roof")
    host.sees("so everyone goes there")
    assert club.state(seats["aldo"])["view"]["name"] == "Duel at the ford"
    host.finish("Bring it back")
    assert club.state(seats["aldo"])["view"]["name"] == "The roof"

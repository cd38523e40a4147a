import pytest
from playwright.sync_api import expect

from tests.live import ServerProcess
from tests.server.receiver import receiver
from tests.web.kit import LAPTOP, PHONE, example

__all__ = ["receiver"]


@pytest.fixture
def server(tmp_path, receiver):
    with ServerProcess(tmp_path / "log.db", "--allow-webhook", receiver.url) as server:
        yield server


@pytest.mark.parametrize(("size", "name"), [(PHONE, "phone"), (LAPTOP, "laptop")], ids=["phone", "laptop"])
def test_the_gm_is_shown_a_dropped_webhook_and_mends_it(club, receiver, size, name):
    tokens = club.create(example("duel"))
    gm = club.open(tokens["gm"], size)
    receiver.statuses.append(404)
    gm.tap("Menu", "Pace and dice", "By post")
    gm.choose("Unit", "days")
    gm.fill("Time to answer", 1.5)
    gm.fill("Webhook address", f"{receiver.url}1/gone")
    gm.finish("Save")
    assert club.state(tokens["gm"])["view"]["deadline"] == 36 * 3600

    gm.sees("The webhook answered 404")
    gm.look(f"pings-trouble-{name}")
    gm.tap("Mend the pings")
    expect(gm.field("Time to answer")).to_have_value("36")
    gm.fill("Webhook address", f"{receiver.url}2/key")
    gm.look(f"pings-mending-{name}")
    gm.tap("Send a test ping")
    gm.sees("The test ping was delivered.")
    gm.look(f"pings-mended-{name}")
    gm.close_sheets()
    expect(gm.page.get_by_text("Pings are not arriving.")).to_have_count(0)
    assert ("/hooks/2/key", "Duel at the ford: this is a test. Pings will come here.") in [
        (path, body["content"]) for path, body in receiver.heard
    ]

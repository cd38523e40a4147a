"""Rule sets that another package installs: one with no panels, and one that brings its own."""

import tomllib

import pytest
from playwright.sync_api import expect

from tests.installing import install
from tests.live import ROOT, ServerProcess, tiltyard
from tests.web.kit import example

PLUGIN = ROOT / "examples/plugin"
RULES = (PLUGIN / "rock_paper_scissors.py").read_text()
ENCOUNTER = tomllib.loads((PLUGIN / "encounter.toml").read_text())
FILES = {
    "rock_paper_scissors.py": RULES,
    "hands/__init__.py": RULES.replace('name="rps"', 'name="hands"'),
    "hands/web/index.js": """import { card } from '../../kit.js'
import { readyCount } from './parts/ready.js'
export default { board: (scene) => card({ title: 'Hands', class: 'hands' }, readyCount(scene.view.game)) }
""",
    "hands/web/parts/ready.js": "export const readyCount = (game) => `${game.ready.length} ready`;",
    "hands/web/style.css": ".card.hands { letter-spacing: 3px; }",
}
ENTRY_POINTS = """[tiltyard.rule_sets]
rps = rock_paper_scissors:RULES
hands = hands:RULES
[tiltyard.panels]
hands = hands.web
lost = hands.missing
fight = hands.web
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return install(tmp_path_factory.mktemp("plugins"), FILES, ENTRY_POINTS)


@pytest.fixture
def server(environment, tmp_path):
    server = ServerProcess(tmp_path / "log.db")
    server.environment = environment
    with server:
        yield server


def test_a_rule_set_with_no_panels_is_created_played_and_replayed_on_the_plain_page(club):
    gm = club.host()
    gm.upload(PLUGIN / "encounter.toml")
    gm.sees("Ada")
    gm.page.reload()
    gm.sees("Ada")
    expect(gm.page.locator(".notice")).to_have_count(0)
    gm.look("plugin-editor-laptop")
    gm.tap("Create", "Invite")
    invitation = gm.shared_link()
    gm.close_sheets()
    ada, ben = club.phone(invitation), club.laptop(invitation)
    ada.tap(ada.top.locator(".pick").filter(has_text="Ada"))
    ben.tap(ben.top.locator(".pick").filter(has_text="Ben"))

    ada.sees("Round 1 · Ada")
    ada.look("plugin-prompt-phone")
    ada.tap("paper, paper, scissors")
    expect(ada.page.locator("[data-combatant=ada] .secret li")).to_have_text(["Paper", "Paper", "Scissors"])
    ada.look("plugin-secret-phone")
    for other in (ben, gm):
        other.reach(ada.seq)
        expect(other.page.locator(".secret")).to_have_count(0)
    ben.look("plugin-prompt-laptop")
    ben.tap("rock, rock, rock")
    ada.sees("Victory: Ada")
    expect(ada.page.get_by_text("Round", exact=True)).to_have_count(0)
    ben.reads("Ada throws paper, paper, scissors.")
    expect(ben.page.locator(".notice")).to_have_count(0)

    ben.tap(ben.line("Ada throws").get_by_role("button"))
    ben.tap(ben.top.get_by_text("Seeds, seals and dice"))
    ben.sees("What Ada reveals was sealed in #")
    ben.look("plugin-why-laptop")
    ben.tap("See the moment")
    ben.sees("Replay · Over")
    expect(ben.button("Plots")).to_have_count(0)
    gm.tap("Rulings")
    expect(gm.button("Add combatants")).to_have_count(0)
    gm.close_sheets()
    gm.tap("Next encounter", "Lead them on")
    ada.sees("Write your three throws.")


def test_a_rule_set_with_no_panels_has_its_kinds_of_prompt_in_the_standing_orders(club):
    ada = club.phone(club.create(ENCOUNTER, seed=1)["ada"])
    ada.tap("Menu", "Standing orders")
    ada.top.get_by_role("checkbox", name="Script").check()
    ada.close_sheets()
    ada.reads("Standing orders answer for Ada.")


def test_a_packages_panels_are_served(club):
    ada = club.phone(club.create(ENCOUNTER | {"rules": "hands"}, seed=1)["ada"])
    ada.tap("rock, rock, paper")
    ada.sees("1 ready")
    expect(ada.page.locator(".hands")).to_have_css("letter-spacing", "3px")


def test_panels_that_are_lost_or_take_a_built_in_name_cost_the_other_rule_sets_nothing(club):
    aldo = club.phone(club.create(example("duel"), seed=1)["aldo"])
    expect(aldo.page.locator(".palette")).to_be_visible()


@pytest.mark.parametrize(("rules", "board"), [("hands", ".hands"), ("rps", "[data-combatant=ada]")])
def test_the_single_file_has_the_packages_panels_or_the_plain_ones(club, environment, tmp_path, rules, board):
    encounter, log, page = tmp_path / "encounter.toml", tmp_path / "log.jsonl", tmp_path / "replay.html"
    encounter.write_text((PLUGIN / "encounter.toml").read_text().replace('"rps"', f'"{rules}"'))
    tiltyard("run", encounter, "--seed", 1, "--out", log, env=environment, check=True)
    tiltyard("replay", log, "--html", page, env=environment, check=True)
    tab = club.laptop(page.as_uri(), offline=True)
    expect(tab.page.locator(f".board {board}")).to_have_css("letter-spacing", "3px" if rules == "hands" else "normal")

import gzip
import re
import subprocess
import sys
from http.client import HTTPConnection
from itertools import islice

import pytest

from tests.live import ENVIRONMENT, KEY, ROOT
from tests.web.kit import example

BUDGET = 150_000


def get(server, path, method="GET", **headers):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    return response, response.read()


@pytest.mark.parametrize(
    ("name", "seat", "panels"),
    [
        ("duel", "aldo", "wheel/fight/index.js"),
        ("firefight", "vex", "narrative/structured/index.js"),
        ("", "host", "wheel/fight/setup.js"),
    ],
)
def test_the_first_load_is_small_and_all_from_this_server(club, name, seat, panels):
    link = club.create(example(name))[seat] if name else f"host={KEY}"
    tab, fetched = club.phone("about:blank"), []
    tab.page.on("request", lambda request: fetched.append(request))
    tab.page.goto(f"{club.url}#{link}")
    tab.page.locator(".banner").wait_for()
    tab.page.wait_for_load_state("networkidle")
    assert club.url + panels in [request.url for request in fetched]
    assert [request.url for request in fetched if not request.url.startswith(club.url)] == []
    size = sum(request.sizes()["responseBodySize"] + request.sizes()["responseHeadersSize"] for request in fetched)
    print(f"{seat}: {size} bytes in {len(fetched)} responses")
    assert size < BUDGET


def test_the_policy_stops_a_script_that_got_into_the_page(club):
    tab = club.phone("")
    tab.sees("Your link")
    tab.page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' }))"
    )
    assert tab.page.evaluate("'ran' in window") is False
    [refusal] = tab.errors
    assert "Content Security Policy" in refusal
    tab.errors.clear()


def test_a_file_is_packed_and_then_not_sent_again(server):
    source = (ROOT / "clients/web/main.js").read_bytes()
    assert get(server, "/main.js")[1] == source
    response, body = get(server, "/main.js", Accept_Encoding="gzip, br")
    assert gzip.decompress(body) == source
    again, body = get(server, "/main.js", If_None_Match=response.headers["ETag"])
    assert (again.status, body) == (304, b"")
    assert get(server, "/", "HEAD")[1] == b""


@pytest.mark.parametrize("path", ["/../links.py", "/%2e%2e/links.py", "/types.d.ts", "/kit", "//etc/passwd"])
def test_nothing_but_the_pages_files_is_served(server, path):
    assert get(server, path)[0].status == 404


def test_the_demos_first_link_opens_on_a_script_against_a_bot(club):
    words = [sys.executable, "-m", "tiltyard", "demo", "--port", "0"]
    with subprocess.Popen(words, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as demo:
        try:
            link = next(found[0] for line in islice(demo.stdout, 10) if (found := re.search(r"http\S+", line)))
            visitor = club.phone(link)
            visitor.sees("Your move")
            visitor.sees("Exchange 1 · Aldo")
            visitor.look("demo-phone")
            assert '"kind":"script"' in visitor.frames[0]
            visitor.reads("A bot plays for Bren.")
            visitor.page.goto("about:blank")
        finally:
            demo.terminate()

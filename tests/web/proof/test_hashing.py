"""The browser's own SHA-256, HMAC and dice, on a page that has no `crypto.subtle`."""

import hashlib
import hmac
from random import Random

import pytest

from tiltyard.domain.engine.core.dice import face_of
from tiltyard.domain.engine.core.ruleset import _NUMBERED_DICE
from tiltyard.domain.engine.registry import rule_set

# The examples that NIST gives for FIPS 180, and the hash of nothing.
PUBLISHED_HASHES = {
    "": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    "abc": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq": (
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"
    ),
    "a" * 1_000_000: "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0",
}
# RFC 4231, cases 1, 2, 3 and 6.
PUBLISHED_HMACS = {
    (b"\x0b" * 20, b"Hi There"): "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7",
    (b"Jefe", b"what do ya want for nothing?"): "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843",
    (b"\xaa" * 20, b"\xdd" * 50): "773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe",
    (b"\xaa" * 131, b"Test Using Larger Than Block-Size Key - Hash Key First"): (
        "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"
    ),
}


@pytest.fixture
def run(club):
    """Gives what a JavaScript expression makes of each `given`, with the two modules at hand."""
    page = club.laptop("").page
    assert page.evaluate("crypto.subtle") is None
    return lambda expression, cases: page.evaluate(
        f"""async (cases) => {{
            const {{ hashOf, hex, hmacSha256, sha256 }} = await import('/proof/sha256.js');
            const {{ faceFrom, SIDES, USUAL_SIDES }} = await import('/proof/dice.js');
            const bytes = (digits) => Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
            return cases.map((given) => {expression});
        }}""",
        list(cases),
    )


def test_hashes_are_the_published_ones_and_python_s(run):
    assert run("hashOf(given)", PUBLISHED_HASHES) == list(PUBLISHED_HASHES.values())
    messages = [Random(length).randbytes(length) for length in range(260)]
    found = run("hex(sha256(bytes(given)))", map(bytes.hex, messages))
    assert found == [hashlib.sha256(message).hexdigest() for message in messages]
    assert run("hashOf(given)", ["Zoë 剣 🎲"]) == [hashlib.sha256("Zoë 剣 🎲".encode()).hexdigest()]


def test_hmacs_are_the_published_ones_and_python_s(run):
    rng = Random(1)
    expected = dict(PUBLISHED_HMACS)
    for length in range(140):
        key, message = rng.randbytes(length), rng.randbytes(rng.randrange(200))
        expected[key, message] = hmac.new(key, message, "sha256").hexdigest()
    cases = [[key.hex(), message.hex()] for key, message in expected]
    assert run("hex(hmacSha256(...given.map(bytes)))", cases) == list(expected.values())


def test_a_seed_gives_the_referee_s_faces(run):
    # No real die is ever drawn again. With this many sides, a few of these counters are.
    huge = 2**53 - 2**41
    fair_below = 2**64 - 2**64 % huge
    drawn_again = [
        counter
        for counter in range(20_000)
        if int.from_bytes(hmac.digest(b"seed", f"{counter}:0".encode(), "sha256")[:8]) >= fair_below
    ]
    assert drawn_again
    cases = [["seed", "", counter, huge] for counter in drawn_again]
    cases += [["f" * 64, "a1,Zoë,", counter, sides] for counter in range(30) for sides in (6, 8, 12, 100)]
    assert run("String(faceFrom(...given))", cases) == [str(face_of(*case)) for case in cases]


def test_the_checker_knows_the_sides_of_every_die(run):
    """A new kind of die goes into docs/log-format.md and clients/web/proof/dice.js too."""
    dice = {"fight": rule_set("fight").dice, "structured": rule_set("structured").dice, "other": _NUMBERED_DICE}
    found = run("Object.fromEntries(SIDES.get(given) ?? USUAL_SIDES)", dice)
    assert found == [{kind: len(faces) for kind, faces in kinds.items()} for kinds in dice.values()]

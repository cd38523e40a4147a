from tests.explanations.doubter import steps_of
from tests.kit import plain
from tiltyard.domain.engine.projection.explain import played_from


def explanation(game, commit, seat="gm"):
    """As JSON."""
    before, commits = game.journal.tables[played_from(commit)], game.journal.commits
    return plain(game.projection(seat).explanation(commit, "", before, commit_at=lambda seq: commits[seq - 1]))


def step_about(game, words):
    """The lines of the last step whose line of the story has these words."""
    for commit in reversed(game.journal.commits):
        for step in steps_of(explanation(game, commit)):
            if "event" in step[0] and words in step[0]["text"]:
                return step
    raise AssertionError(f"No line has {words!r}: {game.story('gm')}")


def why(game, words):
    """That line and its reasons, less the rules that it quotes."""
    return [line["text"] for line in step_about(game, words) if "quote" not in line]


def quoted(game, words):
    return {line["quote"]["rule"]: line["quote"]["text"] for line in step_about(game, words) if "quote" in line}

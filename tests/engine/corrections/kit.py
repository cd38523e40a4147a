"""Disputes, played through real commands."""

from tiltyard.domain.audit.verify import verify_text


def dry_run(game, commit, correction=None, seat="gm"):
    before, reader = game.table, game.projection(seat)
    found = reader.dry_run(game.journal.past(reader.past_for_dry_run()), commit, correction)
    assert game.table is before
    return found


def challenge(game, seat, commit, **fields):
    """Gives the challenge's commit."""
    game.send(seat, {"type": "challenge", "commit": commit, "text": "That is wrong.", **fields})
    return game.table.seq


def commit_with(game, kind, **fields):
    """The last commit that counts and has such an event."""
    return next(
        commit.seq
        for commit in reversed(game.journal.commits)
        for event in commit.events
        if type(event) is kind and all(getattr(event, name) == value for name, value in fields.items())
        if not game.table.scene.undoing_of(commit.seq)
    )


def assert_verifies(game):
    game.check_log()
    if game.table.scene.ending and game.table.scene.held:
        game.gm("reopen")
    if not game.table.scene.ending:
        game.gm("end")
    game.gm("open")
    report = verify_text(game.journal.export("spectator").decode())
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok"), report

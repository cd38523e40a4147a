"""Says why a commit came out as it did: who declared what, each rule and its origin, the dice and the arithmetic.

example:
  tiltyard explain duel.jsonl 12        the numbers are those that `tiltyard replay` prints
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from tiltyard.clients.cli.console import show, show_json
from tiltyard.clients.cli.logs import open_history, refusing_untellable, require_commit
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection.explain import Explanation, played_from
from tiltyard.domain.engine.projection.gate import Projection


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG")
    parser.add_argument("commit", type=lambda text: int(text.removeprefix("#")), metavar="N")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    history, latest = open_history(args.log)
    require_commit(latest, args.commit)
    rules, record = history.rules, history.records[args.commit - 1]
    with refusing_untellable(args.log):
        commit = rules.codec.read(record)
        before = history.state_at(start) if (start := played_from(commit)) else Table(rules.blank)
        reader = Projection(rules, latest, history.header.seat)
        remarking = map(history.commit, reader.commits_remarking_on(commit.seq))
        explanation = reader.explanation(commit, record.hash, before, remarking, history.commit)
    if args.json:
        show_json(explanation)
    else:
        show(*lines_of(explanation))


def lines_of(explanation: Explanation) -> Iterator[str]:
    yield f"#{explanation.commit}  {explanation.declared}"
    yield from filter(None, [explanation.undone, *explanation.disputes])
    yield from (f"    {remark}" for remark in explanation.remarks)
    for step in explanation.steps:
        yield step.text
        yield from (f"    {reason}" for reason in step.because)
    yield from explanation.key
    yield f"Receipt: {explanation.commit}:{explanation.hash}"

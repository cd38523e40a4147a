import pytest

from tests.live import ENVIRONMENT, ServerProcess
from tiltyard.clients.cli.main import main


@pytest.fixture
def server(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("server") / "log.db") as server:
        yield server


@pytest.fixture
def cli(capsys, monkeypatch):
    """The command line in this process, which is quicker. Returns what it printed."""
    monkeypatch.setenv("TILTYARD_HOST_KEY", ENVIRONMENT["TILTYARD_HOST_KEY"])

    def run(*words, status=0):
        try:
            found = main([str(word) for word in words])
        except SystemExit as stop:
            found = stop.code
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed.out if status == 0 else printed.out + printed.err

    return run

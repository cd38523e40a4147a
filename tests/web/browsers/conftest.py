import pytest

from tests.web.browsers.drivers import firefox, webkit
from tests.web.browsers.window import Window
from tests.web.kit import LAPTOP, PHONE


@pytest.fixture(params=[firefox, webkit], ids=lambda start: start.__name__)
def windows(request, program, tmp_path_factory):
    """A laptop and a phone, each a browser of its own. Fails the test if either met an error."""
    start = request.param
    with (
        start(program, tmp_path_factory.mktemp("laptop")) as laptop,
        start(program, tmp_path_factory.mktemp("phone")) as phone,
    ):
        both = Window(laptop, f"{start.__name__}-laptop", LAPTOP), Window(phone, f"{start.__name__}-phone", PHONE)
        yield both
        for window in both:
            window.leave()
            assert window.faults == []

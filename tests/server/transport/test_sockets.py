import pytest
from websockets.frames import Frame, Opcode

from tiltyard.server.transport.sockets import framed


@pytest.mark.parametrize("size", [0, 125, 126, 2**16 - 1, 2**16])
def test_a_frame_is_the_one_that_the_library_would_write(size):
    assert framed(b"x" * size) == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)

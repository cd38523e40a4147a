"""What the seat's client and the host's share: opening a socket, reading from it, and refusals."""

import msgspec
from websockets.asyncio.client import ClientConnection, connect

from tiltyard.clients.links import Link
from tiltyard.server.protocol.replies import AnyReply

MAX_FRAME = 64 * 2**20

encode = msgspec.json.encode
_decode = msgspec.json.Decoder(AnyReply).decode


class Refused(Exception):
    """The server refused a message. `code` is for programs, and the message for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


async def open_socket(link: Link) -> ClientConnection:
    # Pings find a half-open socket, such as a laptop's after sleep.
    return await connect(
        link.socket,
        compression=None,
        max_size=MAX_FRAME,
        open_timeout=5,
        ping_interval=5,
        ping_timeout=10,
        close_timeout=1,
    )


async def receive(socket: ClientConnection) -> AnyReply:
    """The next message of a kind that this version knows."""
    while True:
        try:
            reply: AnyReply = _decode(await socket.recv(decode=False))
        except msgspec.DecodeError:
            continue
        return reply

"""Where phones on the same network can reach this machine."""

import socket
import struct
import sys
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

EVERY_INTERFACE = ("0.0.0.0", "::", "")
_SIOCGIFADDR = 0x8915


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def reachable_at(host: str, port: int) -> list[str]:
    hosts = _own_addresses() if host in EVERY_INTERFACE else [host]
    return [url_of(name, port) for name in dict.fromkeys(hosts) if not _is_loopback(name)]


def unless_loopback(url: str) -> list[str]:
    return [] if _is_loopback(urlsplit(url).hostname or "") else [url]


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _own_addresses() -> list[str]:
    found: list[str] = []
    if sys.platform == "linux":
        # Here the host's name usually resolves to a loopback address, so each interface is asked.
        import fcntl

        with socket.socket() as probe:
            for _, name in socket.if_nameindex():
                with suppress(OSError):
                    reply = fcntl.ioctl(probe, _SIOCGIFADDR, struct.pack("256s", name.encode()[:15]))
                    found.append(socket.inet_ntoa(reply[20:24]))
    else:
        with suppress(OSError):
            found += socket.gethostbyname_ex(socket.gethostname())[2]
    return found

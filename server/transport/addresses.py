"""Where phones on the same network can reach this machine."""

from ipaddress import ip_address
from urllib.parse import urlsplit

EVERY_INTERFACE = ("0.0.0.0", "::", "")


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
    """The IPv4 addresses of every interface, which are short enough to type."""
    # Loading it looks for the C library, which a server on one address need not wait for.
    import ifaddr

    try:
        found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    except OSError:
        return []
    outward = [address for address in found if not _is_loopback(address)]
    # An interface with no network gives itself a link-local address, which is worth showing only if it is all there is.
    return [address for address in outward if not ip_address(address).is_link_local] or outward

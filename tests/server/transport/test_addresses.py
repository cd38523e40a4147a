import ifaddr
import pytest

from tiltyard.server.transport.addresses import reachable_at

LOOPBACK, CABLE, WIFI, IPV6 = "127.0.0.1", "169.254.7.7", "192.168.1.20", ("fe80::1", 0, 2)


@pytest.mark.parametrize(
    ("interfaces", "shown"),
    [
        ([[LOOPBACK], [CABLE], [IPV6, WIFI], [WIFI]], ["http://192.168.1.20:80/"]),
        ([[LOOPBACK], [CABLE]], ["http://169.254.7.7:80/"]),
        ([[LOOPBACK], [IPV6]], []),
    ],
)
def test_a_server_on_every_interface_shows_the_addresses_that_a_phone_can_use(monkeypatch, interfaces, shown):
    adapters = [ifaddr.Adapter("if", "if", [ifaddr.IP(ip, 24, "if") for ip in ips]) for ips in interfaces]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert reachable_at("0.0.0.0", 80) == shown


def test_a_server_on_one_address_shows_that_one_unless_it_is_the_loopback():
    assert [reachable_at(host, 80) for host in ("fd00::5", "localhost")] == [["http://[fd00::5]:80/"], []]

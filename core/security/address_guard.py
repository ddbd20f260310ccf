"""Which addresses an outside URL may lead to. Apply it where the connection is made, after DNS."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network

from core.security.client_address import parse_address

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")


def is_public(text: str) -> bool:
    address = parse_address(text)
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            address = IPv4Address(int(address) & 0xFFFFFFFF)
        elif address not in _GLOBAL_UNICAST or address.sixtofour:
            return False
    return address.is_global and not address.is_multicast

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Address = IPv4Address | IPv6Address


def parse_address(text: str) -> Address:
    address = ip_address(text.strip())
    return (address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address


def client_address(peer: str, forwarded_for: str, trusted: Sequence[IPv4Network | IPv6Network]) -> Address:
    """The nearest hop that is not a trusted proxy. Anything left of it is the client's own claim."""
    address = parse_address(peer)
    for hop in reversed(forwarded_for.split(",")):
        if not any(address in network for network in trusted):
            break
        try:
            address = parse_address(hop)
        except ValueError:
            break
    return address


def rate_limit_identity(address: Address) -> str:
    """One IPv6 customer owns a whole /64, so its addresses count together."""
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)

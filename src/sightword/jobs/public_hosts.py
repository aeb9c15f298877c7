"""Keeping downloads out of the user's own network, whatever address a file names."""

import os
import socket
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib import request

ALLOWED_HOSTS = "SIGHTWORD_PRIVATE_HOSTS"
NAT64 = IPv6Network("64:ff9b::/96")


class PrivateHostError(ValueError):
    """A host that is neither public nor allowed."""


def is_public(address: str) -> bool:
    """An IPv6 address that stands for an IPv4 one is judged as that."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.is_site_local:
            return False
        ip = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(ip.packed[-4:]) if ip in NAT64 else ip)
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def _is_allowed(host: str) -> bool:
    allowed = {name.strip("[]") for name in os.environ.get(ALLOWED_HOSTS, "").lower().replace(",", " ").split()}
    return bool(allowed & {"*", host.lower()})


def _checked_addresses(host: str) -> list[str]:
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    for address in addresses:
        if not (is_public(address) or _is_allowed(host)):
            name = host if host == address else f"{host} ({address})"
            raise PrivateHostError(f"{name} is not a public address. If you trust it, name it in {ALLOWED_HOSTS}")
    return addresses


class _Connection(HTTPConnection):
    def connect(self) -> None:
        """To the very addresses that were checked: a second look-up of the name could give others."""
        *earlier, last = _checked_addresses(self.host)
        for address in earlier:
            try:
                self.sock = socket.create_connection((address, self.port), self.timeout)
            except OSError:
                continue
            return
        self.sock = socket.create_connection((last, self.port), self.timeout)


class _SecureConnection(HTTPSConnection, _Connection):
    """TLS, for the host's name, over a checked connection."""


class PublicHostsHandler(request.AbstractHTTPHandler):
    """Opens HTTP and HTTPS. A redirect comes through here again."""

    def http_open(self, asked: request.Request) -> HTTPResponse:
        is_secure, named = asked.type == "https", request.Request(asked.full_url).host
        if asked.host == named:
            return self.do_open(_SecureConnection if is_secure else _Connection, asked)
        # The connection goes to the user's own proxy, which may well be private.
        if not _is_allowed(host := HTTPConnection(named).host):
            _checked_addresses(host)
        return self.do_open(HTTPSConnection if is_secure else HTTPConnection, asked)

    https_open = http_open
    http_request = https_request = request.AbstractHTTPHandler.do_request_

"""Who may use the server. Any web page can make its visitor's browser call it, so browsers are held to their origin."""

import secrets
import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from sightword.errors import UserError

DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def check_key(given: object, api_key: str | None) -> None:
    if api_key and not secrets.compare_digest(ascii(given), ascii(api_key)):
        raise HTTPException(403, "Invalid API key" if given else "This server needs an api_key")


def parse_origin(address: str) -> str:
    """As a browser would send it."""
    if address == "*":
        return address
    scheme, _, site = address.lower().removesuffix("/").partition("://")
    if not scheme or not _host_name(site) or set(site) & set("/?#@* ") or not site.isascii():
        raise UserError(f"{address!r} is not an origin. Give one such as https://shop.example, with no path, or *.")
    return f"{scheme}://{site.removesuffix(DEFAULT_PORTS.get(scheme, ''))}"


class OriginGuard:
    """Refuses other sites' pages, and names that a site has pointed at this machine to pass for its own origin."""

    def __init__(self, app: ASGIApp, origins: Collection[str]) -> None:
        self.app, self.origins = app, origins
        self.names = {"localhost", socket.gethostname().lower()}
        self.names |= {_host_name(origin.partition("://")[2]) for origin in origins if origin != "*"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (JSONResponse({"error": refusal}, 403) if refusal else self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "localhost").lower(), headers.get("origin", "").lower()
        name = _host_name(host)
        address, reached_at = _address(name), _address((scope.get("server") or [""])[0])
        if reached_at and reached_at.is_loopback:
            is_own_host = name in self.names or bool(address and (address.is_loopback or address.is_unspecified))
            if not is_own_host:
                return f"This server does not answer as {host}. --allow-origin adds the address of a proxy."
        else:  # Programs on a network know the server by any name; only a page needs one that cannot be forged.
            is_own_host = name in self.names or address is not None
        is_own_page = is_own_host and origin.partition("://")[2] == host
        if origin and not is_own_page and origin not in self.origins and "*" not in self.origins:
            return f"Pages at {origin} may not use this server. --allow-origin admits them."
        return None


def _host_name(site: str) -> str:
    try:
        return urlsplit(f"//{site}").hostname or ""
    except ValueError:
        return ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(name)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address

import asyncio

import httpx2
import pytest

from sightword.errors import UserError
from sightword.server.access import OriginGuard, parse_origin
from tests.echo import Echo

GOOD = {"q": "A bat.", "source": "en", "target": "de"}
SHOP = "https://shop.example"


def is_admitted(reached_at, host, origin, origins):
    """Calls the guard alone, with no socket."""
    passed = []

    async def app(*_):
        passed.append(True)

    async def send(_):
        pass

    headers = [(name, value.encode()) for name, value in ((b"host", host), (b"origin", origin)) if value]
    asyncio.run(
        OriginGuard(app, origins)({"type": "http", "server": (reached_at, 5000), "headers": headers}, None, send)
    )
    return bool(passed)


@pytest.mark.parametrize(
    ("reached_at", "host", "origin", "origins", "admitted"),
    [
        ("127.0.0.1", "127.0.0.1:5000", None, [], True),
        ("127.0.0.1", "LOCALHOST:8080", "http://localhost:8080", [], True),
        ("::1", "[::1]:5000", "http://[::1]:5000", [], True),
        ("127.0.0.1", "0.0.0.0:5000", "http://0.0.0.0:5000", [], True),
        ("127.0.0.1", "127.0.0.1:5000", SHOP, [], False),
        ("127.0.0.1", "127.0.0.1:5000", "null", [], False),
        ("127.0.0.1", "localhost:5000", "http://localhost:3000", [], False),
        ("127.0.0.1", "shop.example:5000", None, [], False),
        ("::ffff:127.0.0.1", "localhost.shop.example", None, [], False),
        ("127.0.0.1", "[", None, ["*"], False),
        ("127.0.0.1", "127.0.0.1:5000", SHOP, [SHOP], True),
        ("127.0.0.1", "shop.example", SHOP, [SHOP], True),
        ("127.0.0.1", "127.0.0.1:5000", "https://other.example", [SHOP], False),
        ("127.0.0.1", "127.0.0.1:5000", "https://other.example", ["*"], True),
        ("192.0.2.1", "translator:5000", None, [], True),
        ("192.0.2.1", "192.0.2.1:5000", "http://192.0.2.1:5000", [], True),
        ("192.0.2.1", "shop.example:5000", "http://shop.example:5000", [], False),
    ],
)
def test_only_the_servers_own_names_and_pages_are_admitted(reached_at, host, origin, origins, admitted):
    assert is_admitted(reached_at, host, origin, origins) == admitted


def test_a_foreign_page_is_refused_before_any_work_and_an_allowed_one_gets_cors(start_server):
    echo = Echo()
    with httpx2.Client(base_url=start_server([echo], None, [SHOP]), trust_env=False) as client:
        for headers in ({"origin": "https://other.example"}, {"host": "other.example"}):
            refused = client.post("/translate", data=GOOD, headers=headers)
            assert refused.status_code == 403 and "--allow-origin" in refused.json()["error"]
        assert not echo.batches
        asking = {"access-control-request-method": "POST", "access-control-request-headers": "content-type"}
        responses = [
            client.options("/translate", headers={"origin": SHOP} | asking),
            client.post("/translate", json=GOOD, headers={"origin": SHOP}),
            client.post("/translate", json={}, headers={"origin": SHOP}),
        ]
    assert [response.status_code for response in responses] == [200, 200, 400]
    assert {response.headers["access-control-allow-origin"] for response in responses} == {SHOP}


def test_an_origin_is_read_as_a_browser_writes_it():
    assert parse_origin("HTTPS://Shop.example:443/") == SHOP
    assert parse_origin("http://[::1]:8080") == "http://[::1]:8080"
    for address in ("shop.example", "null", f"{SHOP}/page", "https://*.example", "https://", ""):
        with pytest.raises(UserError, match="not an origin"):
            parse_origin(address)

import base64
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from sightword.jobs import downloads, public_hosts

TABLE = "text,image\na,https://shop.example/files/red.png?v=1\nb,//shop.example/2024/red.png\n"


def test_web_addresses_are_looked_up_by_file_name_and_folders_tell_namesakes_apart(translate):
    Path("2024").mkdir()
    shutil.copy("blue.png", "2024/red.png")
    run = translate("in.csv", TABLE, "--image-dir", ".")
    assert "a [de red]" in run.out and "b [de blue]" in run.out


def test_without_a_folder_the_text_is_translated_and_the_remark_comes_once(translate):
    run = translate("in.csv", TABLE)
    assert (run.code, run.out.count("[de]"), run.err.count("--download-images")) == (0, 2, 1)
    assert run.err.endswith("2 rows, 0 to review\n")


@pytest.mark.parametrize("path", ["gone.png", "../red.png", "%2e%2e%2fred.png", "..%5cred.png", "%00"])
def test_an_address_that_is_not_in_the_folder_marks_its_row(translate, path):
    Path("photos").mkdir()
    run = translate("in.csv", f"text,image\na,https://shop.example/{path}\n", "--image-dir", "photos", "--json")
    assert '"a [de]"' in run.out and "is not in photos" in run.out


def test_a_picture_inside_the_page_is_used_and_a_drawing_is_done_without(translate):
    address = "data:image/png;base64," + base64.b64encode(Path("green.png").read_bytes()).decode()
    page = f'<img alt="a{{}}" src="{address}"><img alt="b{{}}" src="logo.svg">'
    assert translate("in.html", page.format("", ""), "--alt-only").out == page.format(" [de green]", " [de]")


def test_addresses_in_a_site_resolve_as_in_a_browser(translate):
    Path("shop").mkdir()
    shutil.copy("green.png", "shop/red one.png")
    page = '<img alt="a{}" src="red%20one.png?v=1#top"><img alt="b{}" src="/red.png"><img alt="c{}" src="../blue.png">'
    result = translate("shop/in.html", page.format("", "", ""), "--image-dir", ".", "--alt-only")
    assert result.out == page.format(" [de green]", " [de red]", " [de blue]")


@pytest.fixture
def shop(folder, empty_cache, monkeypatch):
    """A server on loopback. `asked` has the paths that it was asked for, and `looked_up` the names.

    Each name stands for loopback unless `addresses` has it. Nothing but this server can be connected to.
    """
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("SIGHTWORD_PRIVATE_HOSTS", "127.0.0.1")
    closing = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            moves = {"/moved": "/red.png", "/local": (folder / "red.png").as_uri()}
            moves["/inward"] = f"http://nas.test:{server.server_port}/red.png"
            self.send_response(302 if self.path in moves else 404 if self.path == "/gone" else 200)
            self.send_header("Location", moves.get(self.path, ""))
            if self.path == "/slow":
                while not closing.wait(0.01):
                    self.send_header("X", "y")
                    self.flush_headers()
                    closing.wait(0.1)
            self.end_headers()
            self.wfile.write({"/page": b"<html>", "/large": bytes(2000)}.get(self.path, Path("red.png").read_bytes()))

        def log_message(self, *_):
            pass

    def look_up(host, port, *_, **__):
        server.looked_up.append(host)
        addresses = server.addresses.get(host, ["127.0.0.1"])
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, port)) for address in addresses]

    def connect(client, address, connect=socket.socket.connect):
        assert address == server.server_address
        connect(client, address)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.looked_up, server.addresses = [], {}
        monkeypatch.setattr(socket, "getaddrinfo", look_up)
        monkeypatch.setattr(socket.socket, "connect", connect)
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        closing.set()
        server.shutdown()


def test_pictures_are_downloaded_only_when_asked_for_and_only_once(translate, shop):
    table = f"text,image\na,{shop.url}/moved\nb,{shop.url}/moved\nc,{shop.url}/é a.png\n"
    assert translate("in.csv", table).out.count("[de]") == 3 and shop.asked == []
    for _ in range(2):
        assert translate("in.csv", table, "--download-images").out.count("[de red]") == 3
    assert sorted(shop.asked) == ["/%C3%A9%20a.png", "/moved", "/red.png"]


@pytest.mark.parametrize(
    ("path", "problem"),
    [
        ("gone", "Not Found"),
        ("page", "not a JPEG"),
        ("large", "1,000 bytes"),
        ("slow", "took over"),
        ("local", "allow"),
    ],
)
def test_a_failed_download_marks_its_row_and_is_not_cached(translate, shop, monkeypatch, empty_cache, path, problem):
    monkeypatch.setattr(downloads, "MAX_PICTURE_BYTES", 1000)
    monkeypatch.setattr(downloads, "SECONDS_FOR_A_PICTURE", 0.3 if path == "slow" else 30)
    run = translate("in.csv", f"text,image\na,{shop.url}/{path}\n", "--download-images", "--json")
    assert run.code == 0 and '"a [de]"' in run.out and problem in run.out
    assert not list((empty_cache / "downloads").iterdir())


def test_an_address_never_reads_a_local_file(translate, empty_cache, folder):
    run = translate("in.csv", f"text,image\na,{(folder / 'red.png').as_uri()}\n", "--download-images", "--json")
    assert '"a [de]"' in run.out and "unknown url type" in run.out


@pytest.mark.parametrize(
    ("addresses", "expected"),
    [
        ("127.0.0.1 127.8.0.1 0.0.0.0 ::1 ::", False),
        ("10.0.0.5 172.16.0.1 192.168.1.1 100.64.0.1 fd00::1 fec0::1", False),
        ("169.254.0.7 fe80::1 fe80::1%eth0 224.0.0.1 ff02::1 255.255.255.255", False),
        ("::ffff:10.0.0.5 ::ffff:100.64.0.1 ::10.0.0.5 64:ff9b::10.0.0.5 64:ff9b:1::1 2002:a00:5::1", False),
        ("93.184.216.34 172.32.0.1 2606:2800::1 ::ffff:93.184.216.34 64:ff9b::93.184.216.34", True),
    ],
)
def test_which_addresses_are_public(addresses, expected):
    assert [each for each in addresses.split() if public_hosts.is_public(each) != expected] == []


def download(translate, *addresses):
    return translate("in.csv", "text,image\n" + "".join(f"a,{each}\n" for each in addresses), "--download-images")


@pytest.mark.parametrize("host", ["http://127.0.0.1", "http://nas.test", "https://nas.test", "http://mixed.test"])
def test_the_users_own_network_is_not_asked_by_default(translate, shop, monkeypatch, host):
    monkeypatch.delenv("SIGHTWORD_PRIVATE_HOSTS")
    shop.addresses["mixed.test"] = ["93.184.216.34", "127.0.0.1"]
    run = download(translate, *(f"{host}:{shop.server_port}/{name}.png" for name in "ab"))
    assert (run.code, run.out.count("a [de]"), shop.asked) == (0, 2, [])
    assert run.err.count("SIGHTWORD_PRIVATE_HOSTS") == 1 and run.err.endswith("2 rows, 2 to review\n")


@pytest.mark.parametrize(
    ("allowed", "asked"),
    [("127.0.0.1", ["/inward"]), ("127.0.0.1, NAS.test", ["/inward", "/red.png"]), ("*", ["/inward", "/red.png"])],
)
def test_a_redirect_is_followed_only_to_an_allowed_host(translate, shop, monkeypatch, allowed, asked):
    monkeypatch.setenv("SIGHTWORD_PRIVATE_HOSTS", allowed)
    run = download(translate, f"{shop.url}/inward")
    assert shop.asked == asked and ("nas.test (127.0.0.1) is not a public" in run.err) == (len(asked) == 1)


def test_the_address_that_was_checked_is_the_one_connected_to(translate, shop, monkeypatch):
    monkeypatch.setattr(public_hosts, "is_public", lambda _: True)
    assert "[de red]" in download(translate, f"http://shop.test:{shop.server_port}/a.png").out
    assert shop.looked_up.count("shop.test") == 1


def test_a_private_proxy_is_used_but_for_public_hosts_alone(translate, shop, monkeypatch):
    monkeypatch.delenv("SIGHTWORD_PRIVATE_HOSTS")
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", shop.url)
    shop.addresses["shop.test"] = ["93.184.216.34"]
    run = download(translate, "http://shop.test/a.png", "http://nas.test/a.png", f"{shop.url}/a.png")
    assert shop.asked == ["http://shop.test/a.png"] and run.err.endswith("3 rows, 2 to review\n")

import base64
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from sightword.jobs import downloads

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
    """A server on loopback. `asked` has the paths that it was asked for."""
    monkeypatch.setenv("no_proxy", "*")
    closing = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            moves = {"/moved": "/red.png", "/local": (folder / "red.png").as_uri()}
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

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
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

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.echo import Echo

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
HAND_OVER = """([kind, files, text]) => {
    const transfer = new DataTransfer();
    for (const { name, mimeType, bytes } of files)
        transfer.items.add(new File([new Uint8Array(bytes)], name, { type: mimeType }));
    if (text) transfer.setData("text/plain", text);
    document.dispatchEvent(kind === "drop"
        ? new DragEvent(kind, { dataTransfer: transfer }) : new ClipboardEvent(kind, { clipboardData: transfer }));
}"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address(start_server):
    return start_server([Echo("de"), Echo("fr"), Echo("ro", route="never")], "key")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The page's tests need chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def locked_page(browser, address):
    """The page on a phone's screen. It may ask nothing of other hosts, raise no errors and not scroll sideways."""
    context = browser.new_context(
        viewport={"width": 360, "height": 640}, permissions=["clipboard-read", "clipboard-write"]
    )
    page, requests, errors = context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(address)
    expect(page.get_by_label("API key")).to_be_focused()
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    context.close()
    assert not errors
    assert all(url.removeprefix("blob:").startswith(address) for url in requests)


@pytest.fixture
def page(locked_page):
    locked_page.keyboard.type("key\n")
    return locked_page


@pytest.fixture
def hand_over(locked_page):
    """`hand_over("drop", {"a.png": content})`, or a paste, which may have text too."""

    def hand(kind, files, text=""):
        described = [
            {"name": name, "mimeType": "image/png" * name.endswith(".png"), "bytes": list(content)}
            for name, content in files.items()
        ]
        locked_page.evaluate(HAND_OVER, [kind, described, text])

    return hand


@pytest.fixture
def tab_to(locked_page):
    def tab(target):
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return
            locked_page.keyboard.press("Tab")
        pytest.fail(f"The keyboard does not reach {target}.")

    return tab

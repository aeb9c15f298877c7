import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.echo import Echo
from tests.tiny import picture

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")

HAND_OVER = """([kind, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "a.png", { type: "image/png" }));
    document.dispatchEvent(kind === "drop"
        ? new DragEvent(kind, { dataTransfer: transfer }) : new ClipboardEvent(kind, { clipboardData: transfer }));
}"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address(start_server):
    return start_server([Echo("de"), Echo("fr")], "key")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, address):
    """The page on a phone's screen. It may ask nothing of other hosts and raise no errors."""
    page = browser.new_page(viewport={"width": 360, "height": 740})
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(address)
    expect(page.get_by_label("API key")).to_be_visible()
    yield page
    page.close()
    assert not errors
    assert all(url.removeprefix("blob:").startswith(address) for url in requests)


def test_the_keyboard_alone_translates_with_and_without_a_picture(page):
    page.keyboard.press("Tab")
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": picture("red")})
    expect(page.locator("#preview")).to_be_visible()
    for keys in ("", "<img src=x> " + "bat" * 30, "key"):  # Remove picture, Sentence, API key
        page.keyboard.press("Tab")
        page.keyboard.insert_text(keys)
    page.keyboard.press("Enter")
    expect(page.locator("#without")).to_have_text(f"<img src=x> {'bat' * 30} [de]")
    expect(page.locator("#with mark")).to_have_text("red")
    expect(page.locator("#choices tbody tr")).to_have_text(["red<i>seen</i>0.90", "greyunseen0.10"])
    assert page.locator("#answer img, #answer i").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_picture_can_be_dropped_pasted_and_removed_and_errors_are_shown(page):
    page.get_by_label("Sentence").fill("A bat.")
    page.get_by_label("Sentence").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("api_key")
    page.get_by_label("API key").fill("key")
    page.evaluate(HAND_OVER, ["drop", list(picture("red"))])
    expect(page.locator("#with")).to_have_text("A bat. [de red]")
    page.get_by_label("Languages").select_option("en fr")
    page.evaluate(HAND_OVER, ["paste", list(picture("blue"))])
    expect(page.locator("#with")).to_have_text("A bat. [fr blue]")
    page.evaluate(HAND_OVER, ["drop", [1, 2, 3]])
    expect(page.get_by_role("alert")).to_contain_text("is not a JPEG")
    page.get_by_role("button", name="Remove picture").click()
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.locator("#with")).to_be_hidden()

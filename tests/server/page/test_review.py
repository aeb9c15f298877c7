from playwright.sync_api import expect

from sightword.pipeline.memory import read_memory
from tests.tiny import picture

SHOP = (
    b"Handle,Title,Body (HTML),Variant Price,Image Src\r\n"
    b"a,A bat,<img src=x onerror=alert(1)>,9.90,https://cdn.example/files/red.png?v=1\r\n"
    b"b,A cap??,,1.50,\r\n"
    b"c,A hat,,2.50,https://cdn.example/files/lost.png\r\n"
)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).press("Enter")
    return download.value


def test_a_shop_export_is_reviewed_by_keyboard_survives_a_reload_and_is_downloaded(page, hand_over, tab_to, tmp_path):
    hand_over("drop", {"notes.docx": b"PK", "shop.csv": SHOP})
    expect(page.locator("#chosen")).to_have_text("shop.csv with 0 pictures")
    hand_over("drop", {"red.png": picture("red")})
    tab_to(page.get_by_role("button", name="Translate the file"))
    page.keyboard.press("Enter")
    rows, summary = page.locator("#rows > li"), page.locator("#summary")
    expect(summary).to_have_text("4 rows, 2 to review")
    expect(rows.locator(".source p:first-child")).to_have_text(
        ["A cap??", "A hat", "A bat", "<img src=x onerror=alert(1)>"]
    )
    expect(rows.nth(1)).to_contain_text("lost.png")
    expect(rows.nth(2).get_by_role("img")).to_be_visible()

    tab_to(rows.first.get_by_role("textbox"))
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("=Mütze")
    tab_to(rows.nth(1).get_by_label("Checked"))
    page.keyboard.press("Space")
    tab_to(rows.nth(2).get_by_role("button", name="grey"))
    page.keyboard.press("Enter")
    expect(summary).to_have_text("4 rows, 0 to review, 3 checked")

    page.route("**/review/translate", lambda route: route.abort())
    page.reload()
    expect(summary).to_have_text("4 rows, 0 to review, 3 checked")
    expect(rows.first.get_by_role("textbox")).to_have_value("A grey [de red]")
    expect(rows.first.get_by_role("button", pressed=True)).to_have_text("grey")
    file = downloaded(page, "Download the file")
    assert file.suggested_filename == "shop.de.csv"
    expected = SHOP.replace(b"A bat", b"A grey [de red]").replace(b"(1)>", b"(1)> [de html red]")
    assert file.path().read_bytes() == expected.replace(b"A cap??", "'=Mütze".encode()).replace(b"A hat", b"A hat [de]")
    downloaded(page, "Download corrections").save_as(tmp_path / "memory.tmx")
    pairs = {"A bat": "A grey [de red]", "A cap??": "=Mütze", "A hat": "A hat [de]"}
    assert read_memory(tmp_path / "memory.tmx", "en", "de") == pairs

    rows.filter(has_text="onerror").get_by_role("textbox").fill("<b>fett")
    expect(page.get_by_text("Your tags differ")).to_be_visible()

    page.get_by_role("link", name="Review a file").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove shop.csv").click()
    expect(page.get_by_text("Kept in this browser")).to_be_hidden()
    assert page.evaluate("import('./page/storage.js').then(async (s) => (await s.readUnder([])).size)") == 0


def test_a_long_file_goes_on_where_it_stopped_and_is_shown_a_page_at_a_time(page, hand_over):
    calls = []

    def stop_at_the_third(route):
        calls.append(route)
        route.abort() if len(calls) == 3 else route.continue_()

    page.route("**/review/translate", stop_at_the_third)
    hand_over("drop", {"a.docx": b"PK"})
    page.get_by_role("button", name="Translate the file").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot write back whole")
    hand_over("drop", {"a.txt": "".join(f"Line {n}{'??' * (n == 150)}\n" for n in range(160)).encode()})
    page.get_by_role("button", name="Translate the file").press("Enter")
    page.mouse.move(0, 0)
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer.")
    expect(page.locator("#summary")).to_have_text("64 of 160 rows translated, 0 to review")
    expect(page.get_by_role("button", name="Download the file")).to_be_disabled()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    page.reload()
    expect(page.locator("#summary")).to_have_text("160 rows, 1 to review")
    assert len(calls) == 6
    fields = page.locator("#rows textarea")
    expect(fields).to_have_count(50)
    expect(fields.first).to_have_value("Line 150?? [de]")
    page.get_by_role("button", name="Next").click()
    expect(fields.first).to_have_value("Line 49 [de]")
    page.get_by_label("Search").fill("50")  # in the text or the line number
    expect(page.locator("#range")).to_have_text("1 to 4 of 4")
    page.get_by_label("Only rows to review").check()
    expect(fields).to_have_count(1)

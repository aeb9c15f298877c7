import json

from PIL import Image
from playwright.sync_api import expect

from tests.tiny import picture


def test_the_keyboard_alone_translates_with_and_without_a_picture_and_copies(page, tab_to):
    text = f"<img src=x> {'bat' * 30}"
    page.on("filechooser", lambda _: None)  # The first listener takes effect late, and a key press would outrun it.
    tab_to(page.get_by_label("Picture", exact=True))
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": picture("red")})
    tab_to(page.get_by_label("Sentence"))
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")
    expect(page.locator(".translation")).to_have_text([f"{text} [de red]", f"{text} [de]"])
    expect(page.locator(".translation").first).to_be_in_viewport(ratio=1)
    expect(page.locator(".translation mark")).to_have_text("red")
    expect(page.locator("#results")).to_contain_text("The picture changed “bat”. Its choice is highlighted.")
    expect(page.locator("#choices tbody tr")).to_have_text(["red<i>seen</i>0.90", "greyunseen0.10"])
    assert page.locator("#answer img, #answer i").count() == 0
    tab_to(page.get_by_role("button", name="Copy").first)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == f"{text} [de red]"


def test_a_result_never_outlasts_its_text_picture_or_language(page, hand_over):
    shown, field = page.locator(".translation"), page.get_by_label("Sentence")
    hand_over("paste", {"image.png": picture("red")}, "A bat")
    expect(shown).to_have_text(["A bat [de red]", "A bat [de]"])
    hand_over("paste", {"image.png": picture("blue")}, "??")
    expect(shown).to_have_text(["A bat?? [de red]", "A bat?? [de]"])
    expect(page.locator("#results li").first).to_have_text("It has 2 question marks.")
    field.fill("A cap")
    expect(shown).to_have_count(0)
    page.get_by_label("Languages").select_option("en fr")
    hand_over("paste", {"b.png": picture("blue")}, "b.png")
    expect(shown.first).to_have_text("A cap [fr blue]")
    page.get_by_label("Languages").select_option("en ro")
    expect(page.get_by_text("does not use pictures")).to_be_visible()
    expect(shown).to_have_text(["A cap [ro]"])
    page.get_by_label("Languages").select_option("en de")
    hand_over("drop", {"c.png": b"junk"})
    expect(page.get_by_role("alert")).to_contain_text("is not a JPEG")
    page.get_by_role("button", name="Remove picture").click()
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_label("Formality").select_option("informal")
    expect(shown).to_have_text(["A cap [de informal]"])
    field.evaluate("field => field.value = 'b' + ('a'.repeat(98) + '\\n').repeat(101)")  # 10,000 characters
    field.press("Enter")
    expect(shown).to_contain_text(["baaa"])


def test_the_key_is_asked_for_and_a_stopped_server_is_named(locked_page):
    page = locked_page
    page.get_by_role("button", name="Try an example").click()
    expect(page.get_by_role("alert")).to_have_text("Enter this server's API key first.")
    page.keyboard.type("key\n")
    expect(page.locator(".translation").first).to_have_text("This is a bat. [de green]")
    page.route("**/translate", lambda route: route.abort())
    page.get_by_role("button", name="Translate", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer.")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator(".translation")).to_have_count(0)


def test_the_picture_gets_no_credit_for_what_the_sentence_decided_and_a_noun_has_one_card(page, hand_over):
    choice = {"word": "bat", "chosen": "Keule", "candidates": [], "changed": False, "cause": "sentence"}
    answer = {"translatedText": "Keule, Keule", "review": [], "usedImage": True, "choices": [choice, choice]}
    page.route("**/translate", lambda route: route.fulfill(body=json.dumps(answer)))
    hand_over("paste", {"image.png": picture("white")}, "bat, bat")
    expect(page.locator("#results .note").first).to_have_text("The picture did not decide “bat”.")
    expect(page.locator("#choices .note")).to_have_text(["Decided by the sentence."])
    expect(page.locator(".translation mark")).to_have_count(0)


def test_a_photo_too_large_for_a_request_is_reduced(page, tmp_path):
    Image.new("RGB", (3000, 2300), "blue").save(tmp_path / "a.bmp")
    assert (tmp_path / "a.bmp").stat().st_size > 20_000_000
    page.get_by_label("Sentence").fill("A bat")
    page.get_by_label("Picture", exact=True).set_input_files(tmp_path / "a.bmp")
    expect(page.locator(".translation").first).to_have_text("A bat [de blue]")

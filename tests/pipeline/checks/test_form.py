import pytest

from sightword.text.faults import without_loops
from tests.pipeline.checks.drafts import doubts, kinds

READING = "A woman reads a book while her son plays outside."


@pytest.mark.parametrize(
    ("text", "draft", "looped"),
    [
        ("Slippers", "Hausschuhe Hausschuhe", True),
        ("A man sits on a wall", "Ein Mann auf einer Mauer auf einer Mauer auf einer Mauer", True),
        ("Wow", "Oh" + "h" * 60, True),
        ("very very very very good", "sehr sehr sehr sehr gut", False),
        ("Those who see the cat", "Die, die die Katze sehen", False),
        ("A man in a hat and a woman in a coat", "Ein Mann mit einem Hut und eine Frau mit einem Mantel", False),
    ],
)
def test_loops(text, draft, looped):
    assert ("loop" in kinds(text, draft)) == looped
    assert "loop" not in kinds(text, without_loops(draft))


@pytest.mark.parametrize(
    ("target", "whole", "cut"),
    [
        ("de", "Eine Frau liest ein Buch, während ihr Sohn draußen spielt.", "Eine Frau liest ein Buch."),
        ("cs", "Žena čte knihu, zatímco její syn si hraje venku.", "Žena čte knihu."),
        ("zh", "女人在看书，儿子在外面玩。", "女人看书。"),
        ("ja", "息子が外で遊ぶ間、女性は本を読む。", "女性が読む。"),
        ("ko", "아들이 밖에서 노는 동안 여자는 책을 읽는다.", "여자가 읽는다."),
        ("ar", "امرأة تقرأ وابنها يلعب خارجا.", "امرأة تقرأ."),
        ("he", "אישה קוראת ספר ובנה משחק בחוץ.", "אישה קוראת."),
    ],
)
def test_each_script_is_judged_by_its_own_density(target, whole, cut):
    assert (kinds(READING, whole, target), kinds(READING, cut, target)) == (set(), {"omission"})


@pytest.mark.parametrize(
    ("text", "draft"), [("cotton dress - no sleeves - two pockets", "bavlněné šaty"), ("holds 12", "12")]
)
def test_a_lost_item_is_doubted_in_any_language(text, draft):
    assert kinds(text, draft, "cs") == {"omission"}


@pytest.mark.parametrize(
    ("target", "draft"),
    [
        ("de", "Here is the translation: Ein rotes Kleid"),
        ("de", "Hier ist die Übersetzung: Ein rotes Kleid"),
        ("fr", "Une robe rouge (Remarque : peut aussi être une tenue)"),
        ("it", "Un vestito rosso\n\nHo scelto un tono neutro."),
        ("ja", "I’m sorry, but I can’t help with that."),
    ],
)
def test_chatter(target, draft):
    assert "chatter" in kinds("A red dress", draft, target)


def test_a_text_about_translation_is_no_chatter():
    assert not doubts("Note: the translation is free.", "Hinweis: Die Übersetzung ist kostenlos.")


@pytest.mark.parametrize(
    ("target", "draft"),
    [
        ("de", "Le chat dort dans la cuisine avec le chien."),
        ("fr", "Die Katze schläft mit dem Hund in der Küche, und das ist gut."),
        ("de", "Il gatto dorme con il cane, che è molto stanco."),
        ("de", "猫和狗在厨房里睡觉。"),
        ("de", "The cat sleeps in the kitchen with the dog."),
        ("sw", "The cat sleeps in the kitchen with the dog."),
    ],
)
def test_the_wrong_language(target, draft):
    assert "language" in kinds("The cat sleeps in the kitchen with the dog.", draft, target)


def test_a_word_left_in_english_is_barred_but_names_and_loans_are_not():
    (doubt,) = doubts("A yellow jacket with two pockets", "Eine yellow Jacke mit zwei Taschen")
    assert doubt.barred == ("yellow",)
    assert not doubts("A laptop and a smartphone from Green River", "Ein Laptop und ein Smartphone von Green River")


@pytest.mark.parametrize(
    ("text", "target", "formal", "informal", "barred"),
    [
        ("We will send you a code.", "de", "Wir senden Ihnen einen Code.", "Wir senden dir einen Code.", "Ihnen dir"),
        ("Your order is ready.", "de", "Ihre Bestellung ist fertig.", "Deine Bestellung ist fertig.", "Ihre Deine"),
        ("Your order is ready.", "fr", "Votre commande est prête.", "Ta commande est prête.", "Votre Ta"),
    ],
)
def test_the_other_formality_is_barred(text, target, formal, informal, barred):
    assert not doubts(text, formal, target) and not doubts(text, informal, target, informal=True)
    found = [*doubts(text, formal, target, informal=True), *doubts(text, informal, target)]
    assert [doubt.barred for doubt in found] == [(word,) for word in barred.split()]


@pytest.mark.parametrize(
    ("text", "target", "draft", "informal"),
    [
        ("They are made of wool.", "de", "Sie sind aus Wolle.", True),
        ("Book an appointment.", "fr", "Prends rendez-vous.", True),
        ("Thanks to all of you!", "fr", "Merci à vous tous !", True),
        ("A warm tone", "fr", "Un ton chaud", False),
    ],
)
def test_words_that_do_not_address_the_reader_are_left(text, target, draft, informal):
    assert not doubts(text, draft, target, "formality", informal=informal)


def test_a_lost_title():
    text = "Please call Mr. Okafor."
    assert not doubts(text, "Bitte rufen Sie Herrn Okafor an.") and not doubts(text, "Appelez M. Okafor.", "fr")
    assert kinds(text, "Bitte rufen Sie Okafor an.") == kinds(text, "Appelez Mme Okafor.", "fr") == {"title"}

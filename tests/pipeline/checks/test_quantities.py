import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sightword.pipeline.checks.numerals import in_digits, read_numbers, take_times
from tests.pipeline.checks.drafts import doubts, kinds


@pytest.mark.parametrize(
    ("language", "text", "values"),
    [
        ("en", "two hundred and fifty-one", [251]),
        ("en", "two three-seater sofas", [2, 3]),
        ("en", "between twenty and thirty", [20, 30]),
        ("en", "one million two hundred thousand", [1_200_000]),
        ("en", "three and a half million", [3_500_000]),
        ("en", "1.4 billion", [1.4e9]),
        ("en", "the forty-second floor", [42]),
        ("de", "zweitausenddreihundertsiebenundsechzig", [2367]),
        ("de", "zweieinhalb Millionen", [2_500_000]),
        ("de", "1.299,50", [1299.5]),
        ("fr", "quatre-vingt-dix-sept", [97]),
        ("fr", "soixante et onze", [71]),
        ("fr", "deux mille trois cents", [2300]),
        ("fr", "12\u202f500", [12_500]),
        ("ar", "٣٥ قطعة", [35]),
    ],
)
def test_numbers_are_read(language, text, values):
    assert [number.values[0] for number in read_numbers(text, language)] == values


@pytest.mark.parametrize(
    ("language", "text", "clock"),
    [
        ("en", "at half past nine", "09:30"),
        ("en", "by half nine.", "09:30"),
        ("en", "a quarter to one", "00:45"),
        ("en", "at twenty-five to eight", "07:35"),
        ("en", "from 12.15 am", "00:15"),
        ("en", "at six in the evening", "18:00"),
        ("de", "um halb zehn", "09:30"),
        ("de", "fünf vor halb drei", "02:25"),
        ("de", "Viertel nach acht abends", "20:15"),
        ("fr", "à neuf heures et demie", "09:30"),
        ("fr", "midi moins dix", "11:50"),
        ("fr", "dès 18h05", "18:05"),
    ],
)
def test_clock_times_are_read(language, text, clock):
    (time,), _ = take_times(in_digits(text, language), language)
    assert f"{time.minutes // 60:02}:{time.minutes % 60:02}" == clock


@pytest.mark.parametrize(
    ("text", "target", "right", "wrong"),
    [
        ("The box holds eleven cups.", "de", "Die Kiste fasst 11 Tassen.", "Die Kiste fasst zwölf Tassen."),
        ("A set of 6 chairs", "de", "Ein 6er-Set Stühle", "Ein Set Stühle"),
        ("A five-piece set", "de", "Ein fünfteiliges Set", "Ein vierteiliges Set"),
        ("A pair of chairs", "de", "Zwei Stühle", "Drei Stühle"),
        (
            "It sold 2 billion copies.",
            "de",
            "Es verkaufte sich 2 Milliarden Mal.",
            "Es verkaufte sich 2 Millionen Mal.",
        ),
        ("It weighs 2.5 kg.", "de", "Es wiegt 2,5 kg.", "Es wiegt 25 kg."),
        (
            "Ninety-two guests came.",
            "fr",
            "Quatre-vingt-douze invités sont venus.",
            "Quatre-vingt-deux invités sont venus.",
        ),
        ("The book is new.", "fr", "Le livre est neuf.", "Les huit livres sont neufs."),
        ("It is on the sixth floor.", "fr", "C'est au 6e étage.", "C'est au septième étage."),
        ("We close at half past five.", "de", "Wir schließen um halb sechs.", "Wir schließen um halb fünf."),
        ("We close at a quarter to ten.", "fr", "Nous fermons à 21 h 45.", "Nous fermons à dix heures et quart."),
        ("We close at 8 pm.", "de", "Wir schließen um 20 Uhr.", "Wir schließen um 8 Uhr."),
        ("We close at 12:15 AM.", "de", "Wir schließen um 0:15 Uhr.", "Wir schließen um 12:15 Uhr."),
        ("We close at 12 am.", "fr", "Nous fermons à minuit.", "Nous fermons à 12 h."),
        ("We close at 12 am.", "de", "Wir schließen um 12 Uhr nachts.", "Wir schließen um 12 Uhr."),
        ("We close at 12:30 pm.", "de", "Wir schließen um halb eins.", "Wir schließen um 0:30 Uhr."),
        ("We close at 8 pm.", "de", "Wir schließen abends um acht.", "Wir schließen um 18 Uhr."),
        ("We close at 19:30.", "de", "Wir schließen um 19.30 Uhr.", "Wir schließen um 19 Uhr."),
        ("We close at 14:00.", "fr", "Nous fermons à 14 h.", "Nous fermons à 4 h."),
        ("We have 5k members.", "de", "Wir haben 5.000 Mitglieder.", "Wir haben 500 Mitglieder."),
        ("Open 10 am to 4 pm", "de", "Geöffnet von 10 bis 16 Uhr", "Geöffnet von 10 bis 14 Uhr"),
        ("It takes five to ten days.", "de", "Es dauert fünf bis zehn Tage.", "Es dauert zehn Tage."),
        ("Table for 4 people", "cs", "Stůl pro čtyři osoby", "Stůl pro 6 osob"),
    ],
)
def test_a_changed_number_is_doubted(text, target, right, wrong):
    assert not doubts(text, right, target)
    assert "number" in kinds(text, wrong, target)


@pytest.mark.parametrize(
    ("text", "target", "right", "wrong", "barred"),
    [
        (
            "The pole is twelve feet long.",
            "de",
            "Die Stange ist zwölf Fuß lang.",
            "Die Stange ist zwölf Meter lang.",
            "Meter",
        ),
        ("A 27-inch screen", "fr", 'Un écran de 27"', "Un écran de 27 cm", "cm"),
        ("It costs forty pounds.", "de", "Es kostet 40 £.", "Es kostet vierzig Euro.", "Euro"),
        ("It costs ten dollars.", "fr", "Il coûte dix dollars.", "Il coûte dix euros.", "euros"),
        ("Ready in 3 weeks", "fr", "Prêt en 3 semaines", "Prêt en 3 mois", "mois"),
        ("Size 44", "de", "Größe 44", "Größe 44 cm", "cm"),
    ],
)
def test_a_changed_unit_is_doubted_and_barred(text, target, right, wrong, barred):
    assert not doubts(text, right, target)
    assert [doubt.barred for doubt in doubts(text, wrong, target, "unit")] == [(barred,)]


PIECES = [
    "1",
    "07",
    "999",
    "9" * 400,
    ".",
    ",",
    ":",
    " ",
    "-",
    "'",
    "٣",
    "²",
    "İ",
    "ſ",
    "half",
    "past",
    "pm",
    "and a half",
]
PIECES += [
    "hundred",
    "million",
    "sixty",
    "ſix",
    "fİve",
    "halb",
    "einhalb",
    "uhr",
    "et",
    "cent",
    "h",
    "quatre-vingt",
    "feet",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(*[st.lists(st.sampled_from(PIECES), max_size=9).map("".join)] * 2, st.sampled_from(["de", "fr", "ja"]))
def test_any_text_is_read_and_a_copy_in_digits_is_not_doubted(text, draft, target):
    assert all(doubt.reason for doubt in doubts(text, draft, target))
    digits = "".join(character for character in text if character in "0123456789.,: ")
    assert not doubts(digits, digits, target, "number")

from decimal import Decimal

import pytest
from babel.numbers import parse_decimal
from hypothesis import given
from hypothesis import strategies as st

from tests.text.pretend import copy, forget, inputs, lay_out, through


@pytest.mark.parametrize("written", ["1.250 m", "1,250 m", "1 250 m", "1250 m", "1,25 m", "1.250m"])
def test_a_number_keeps_its_value_whatever_the_model_writes(written):
    assert through(lambda _: f"Länge: {written}", "Length: 1.250 m") == "Länge: 1,250 m"


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("12,345.5", "de", "12.345,5"),
        ("12,345.5", "fr", "12\u202f345,5"),
        ("12,345.5", "fr-CA", "12\xa0345,5"),
        ("12,345.5", "qaa", "12,345.5"),
        ("1,00,000 and 0.75 and .5 oz", "de", "100.000 and 0,75 and 0,5 oz"),
        ("a 2.5-inch disk, 4.5/5, 1.5-2.5 kg, 3.5 m²", "de", "a 2,5-inch disk, 4,5/5, 1,5-2,5 kg, 3,5 m²"),
        ("Arvo 1.5 Litre Jug, f/2.8", "de", "Arvo 1,5 Litre Jug, f/2,8"),
        ("Boot, Size 8.5, Rating 4.5, only 19.99", "de", "Boot, Size 8,5, Rating 4,5, only 19,99"),
        ("$1,299.00", "de", "1.299,00\xa0$"),
        ("from £10-20 or CHF 7.50", "fr", "from 10-20\xa0£ or CHF 7,50"),
        ("€7.50", "de-AT", "€\xa07,50"),
        ("$2.5 million", "de", "$2,5 million"),
    ],
)
def test_numbers_and_prices_take_the_notation_of_the_target(text, target, expected):
    assert through(copy, text, target=target) == expected


def test_swiss_numbers_and_those_of_another_source():
    assert through(copy, "12,345.5", target="de-CH").replace("’", "'") == "12'345.5"
    assert through(copy, "1.250,5 kg für 3,20 €", source="de", target="en") == "1,250.5 kg für €3.20"


@pytest.mark.parametrize(
    "label",
    [
        *("version 2.5", "iOS 17.2", "Bluetooth 5.0", "USB 3.1", "section 4.10", "7.1 surround", "v2.1", "3.10.2"),
        *("24.12.2031", "10.0.0.1", "at 10.30", "12,50 €", "1987", "AB-1.5", "Studio 2.5"),
    ],
)
def test_versions_codes_dates_and_times_stay(label):
    assert through(copy, f"see {label} here") == f"see {label} here"


def test_a_version_that_the_model_localises_is_put_right():
    assert through(lambda _: "Version 2,5", "version 2.5") == "Version 2.5"


@given(st.integers(0, 10**9), st.integers(0, 4), st.sampled_from(["de", "fr", "cs"]), st.sampled_from([copy, forget]))
def test_any_amount_is_read_back_with_its_value(digits, places, target, model):
    value = Decimal(digits).scaleb(-places)
    result = through(model, f"it weighs {value:,} kg", target=target)
    assert parse_decimal(result.split(" ")[-2], target, strict=False) == value


@pytest.mark.parametrize(
    ("text", "target", "translation"),
    [
        ("Socks, 6-Pack", "de", "Socken, 6er-Pack"),
        ("Socks, 12-Pack", "fr", "Chaussettes, lot de 12"),
        ("150W Mixer", "de", "Mixer 150 W"),
        ("500 ml Jar", "de", "500-ml-Glas"),
        ("Bin, 30 L", "fr", "Poubelle, 30 litres"),
        ("Hose, 8.5 ft", "de", "Schlauch, 8,5 Fuß"),
        ("64GB Card", "fr", "Carte 64 Go"),
        ("12 x 330 ml Cans", "de", "12 Dosen à 330 ml"),
        ('10" Pan', "de", "Pfanne, 10 Zoll"),
        ("18ct Ring, 1400 rpm", "fr", "Bague 18 carats, 1400 tr/min"),
        ("Open at 5:30 pm", "fr", "Ouvert à 17 h 30"),
        ("Open 10-11pm", "de", "Geöffnet von 22 bis 23 Uhr"),
        ("Open 09:00-17:30", "fr", "Ouvert de 9 h à 17 h 30"),
        ("2-in-1 Shampoo", "fr", "Shampooing 2 en 1"),
        ("10-12 Players, Ages 8+", "fr", "10 à 12 joueurs, dès 8 ans"),
        ("Men's T-Shirt with USB and LED", "de", "Herren-T-Shirt mit Mini-USB-Anschluss und LEDs"),
        ("Sauté Pan excl. VAT, Wi-Fi", "de", "Schmorpfanne ohne MwSt., WLAN"),
    ],
)
def test_the_model_reads_all_of_it_and_a_right_translation_stands(text, target, translation):
    layout = lay_out(text, target=target)
    (sentence,) = layout.sentences
    assert inputs(text) == [text]
    assert layout.as_written_by_engine(translation) == translation
    assert not sentence.damaged(translation)
    assert layout.assemble([sentence.restore(translation)]) == translation


@pytest.mark.parametrize(
    ("text", "translation"),
    [
        ("Hose, 10 ft", "Schlauch, 10 m"),
        ("Laser, 5 mW", "Laser, 5 MW"),
        ("Bag, 2.5 kg", "Sack, 25 kg"),
        ("Holds 120", "Fasst 12"),
        ("Open at 14:25", "Geöffnet um 14:52"),
        ("Men / Shoes / Boots", "Herrenschuhe / Stiefel"),
    ],
)
def test_another_value_or_unit_is_damage(text, translation):
    assert lay_out(text).sentences[0].damaged(translation)


@pytest.mark.parametrize(
    ("text", "read"),
    [("Ends at 12:15 AM", "Ends at 0:15"), ("By 12 a.m. today", "By 0:00 today"), ("Ends at 12 a.m.", "Ends at 0:00.")],
)
def test_the_hour_after_midnight_is_read_by_the_clock_of_the_target(text, read):
    assert inputs(text) == [read]
    assert inputs(text, target="ko") == [text]


@pytest.mark.parametrize(
    ("text", "translation"),
    [("Drawn by Mark Wood", "Gezeichnet von Mark Holz"), ("Ask Mrs White", "Fragen Sie Frau Weiß")],
)
def test_a_person_keeps_a_name_of_everyday_words(text, translation):
    assert lay_out(text).sentences[0].damaged(translation)


def test_a_price_in_a_reference_becomes_its_placeholder():
    assert lay_out("Now $19.50 each").as_written_by_engine("Jetzt je 19,50 $") == "Jetzt je ⟦A⟧"


def test_a_unit_keeps_its_case_among_capitals():
    assert through(lambda _: "5,5-mA-Kabel", "CABLE FOR 5.5 mA") == "5,5-mA-KABEL"

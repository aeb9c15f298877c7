import pytest

from sightword.languages.lost_letters import LOST, restore_letters
from sightword.model.pretrained_vocabularies import T5Vocabulary
from sightword.runtime.hub import pretrained_file

SENTENCES = [
    ("de", "Äpfel, Öl und Ärmel; Ärzte aus Österreich und Ägypten."),
    ("de", "Ältere Öltanks, Öfen, Äste, Ösen, Ähren, Ästhetik, Östlich, Öffnung, Ökologie, Äffchen, Äcker"),
    ("de", "Ein Citroën in São Paulo, Jalapeños auf 30×40 cm"),
    ("fr", "Le cœur de ma sœur, un œuf, l'œil, un nœud, du bœuf, une œuvre, un fœtus"),
    ("fr", "À Noël, du maïs en canoë. Ça va. Être naïf. Œufs du Moyen Âge, le Moyen-Âge"),
    ("ro", "Și Țara are Școli. Șarpe, Știință, Țăranii"),
]


@pytest.mark.parametrize(("language", "text"), SENTENCES)
def test_lost_letters_come_back(language, text):
    damaged = text.translate(dict.fromkeys(map(ord, "ÄÖœŒëïñãÀÇÊÂȘȚ×"), LOST))
    assert restore_letters(damaged, language) == text


@pytest.mark.pretrained
@pytest.mark.parametrize(("language", "text"), SENTENCES)
def test_t5_targets_hold_only_its_own_tokens_and_decode_to_themselves(language, text):
    vocabulary = T5Vocabulary(pretrained_file("google-t5/t5-small", "spiece.model").parent, 32128, "en", language)
    tokens = vocabulary.encode_target(text)
    assert max(tokens) < vocabulary.size
    assert vocabulary.decode(tokens) == text
    assert vocabulary.can_spell("Grüße, très bien")
    assert not any(map(vocabulary.can_spell, ["m²", "Öl", "{a}", "Jiří"]))

"""Frequent German words that are rare or none in English."""

WORDS = (
    "der|das|dem|des|ein|eine[mnrs]?|und|oder|mit|ohne|aus|für|auf|bei|zu|zum|zur|im|vom|ist|sind|wird|werden|wurde|"
    "die|den|er|es|nicht|nur|sie|ihr|ihre[mnrs]?|wir|ich|bitte|kein|keine"
)
# Every noun has a capital, so these are no names: `Schwarze Lederjacke`, `mit Bubikragen`.
PHRASE = rf"(?:^\p{{L}}{{2,}}(?:sch|ch|g|los|bar|[nlßtz])e[nrs]?|\b(?:{WORDS})) \p{{Lu}}\p{{Ll}}{{3}}"

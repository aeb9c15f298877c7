"""What the checks must know of French. `languages/en/meaning.py` explains the names."""

NAME = "French"
COMPOUNDS = False
ENDING = r"(?:e?e?s|e?e|e[rz]|ent|ante?s?|ait|ons|x)$"
_FUNCTION_WORDS = """afin ai as au aussi aux avait avec avez avoir avons ce cela celle celui ces cet cette chaque
comme dans de des doit dont du elle elles en es est et eux faire fait il ils je jusqu la le les leur leurs lorsqu
lorsque lui ma mais me mes mme moi mon ne ni nos notre nous on ont ou où par pas peut peuvent peux plus pour pouvez qu
quand que qui sa sans se sera ses si soit sommes son sont sur ta te tes toi ton tous tout toute toutes tu un une
veuillez vos votre vous étaient était été êtes être"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
LIGHT_WORDS = frozenset(("côté", "portant", "tandis", "train", "trouve", "vêtu", "vêtue", "vêtues", "vêtus"))

_SMALL = "zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize"
NUMBERS = {word: value for value, word in enumerate(_SMALL.split())}
NUMBERS |= {word: 10 * tens for tens, word in enumerate(("vingt", "trente", "quarante", "cinquante", "soixante"), 2)}
NUMBERS |= {"une": 1, "septante": 70, "huitante": 80, "nonante": 90, "cent": 100, "cents": 100, "mille": 1000}
NUMBERS |= {f"quatre{gap}vingt{plural}": 80 for gap in " -" for plural in ("", "s")}
NUMBERS |= {
    word + plural: value
    for word, value in (("million", 10**6), ("milliard", 10**9), ("billion", 10**12))
    for plural in ("", "s")
}
NUMBER_JOINER = "et"
AND_A_HALF = r" et demie?"
ORDINAL_ENDING = r"ièmes?$"
ORDINALS = {
    "quatrième": 4,
    "cinquième": 5,
    "neuvième": 9,
    "millième": 1000,
    "onzième": 11,
    "douzième": 12,
    "treizième": 13,
}
ORDINALS |= {"quatorzième": 14, "quinzième": 15, "seizième": 16, "trentième": 30, "quarantième": 40, "cinquantième": 50}
UNSURE_NUMBERS = frozenset(("un", "une", "zéro", "neuf", "sept", "cent", "cents", "deuxième"))
COUNTING = r"paires?|douzaines?|moins|degrés?"
MAY_COUNT = {
    1: r"premi\w+|seule?|unique|demi\w*|mono\w+",
    2: r"paires?|doubles?|duo|couple|bi\w+|seconde?s?|jum\w+|demi\w*|quinze jours|quinzaine",
    3: r"tri\w+|tiers",
    4: r"quadr\w+|quarts?",
    6: r"hexa\w+|semestre",
    10: r"dizaines?|décennies?",
    12: r"midi|douzaines?",
    15: r"quinzaine",
    20: r"vingtaine",
    30: r"trentaine",
    40: r"quarantaine",
    50: r"cinquantaine",
    100: r"centaines?|siècle|centenaire",
    1000: r"milliers?",
}

_HOUR = r"(?:(?P<hour>\d\d?) ?(?:heures?|h)|(?P<hour_word>midi|minuit))"
_HALF_DAY = r"(?: (?:(?P<am>du matin)|(?P<pm>du soir|de l'après-midi)))?"
CLOCK_TIMES = (
    rf"{_HOUR} et (?P<after>demie?|quart){_HALF_DAY}",
    rf"{_HOUR} moins (?:(?:le |1 )?(?P<before>quart)|(?P<minutes_before>\d\d?)){_HALF_DAY}",
    rf"(?<!après-){_HOUR}(?: ?(?P<minutes_after>[0-5]?\d))?{_HALF_DAY}",
    rf"(?P<hour>\d\d?)[:.](?P<minutes_after>[0-5]\d){_HALF_DAY}",
)
CLOCK_WORDS = {"demi": 30, "demie": 30, "quart": 15, "midi": 12, "minuit": 0}
LATE_IN_THE_DAY = r"soir\w*|après-midi|nuit|p\.?m"

UNITS = {
    "inch": r"pouces?|po",
    "foot": r"pieds?|pi",
    "yard": r"yards?|verges?",
    "mile": r"miles?|milles",
    "millimetre": r"millimètres?|mm",
    "centimetre": r"centimètres?|cm",
    "metre": r"mètres?",
    "kilometre": r"kilomètres?|km",
    "acre": r"acres?",
    "hectare": r"hectares?",
    "ounce": r"onces?",
    "pound": r"livres?",
    "gram": r"grammes?",
    "kilogram": r"kilo(?:gramme)?s?|kg",
    "pint": r"pintes?",
    "gallon": r"gallons?",
    "millilitre": r"millilitres?|ml",
    "litre": r"litres?",
    "fahrenheit": r"(?:degrés )?fahrenheit",
    "celsius": r"(?:degrés )?celsius",
    "dollar": r"dollars?",
    "euro": r"euros?",
    "franc": r"francs?",
    "penny": r"pence|penn(?:y|ies)",
    "cent": r"centimes?",
    "second": r"secondes?",
    "minute": r"minutes?",
    "hour": r"heures?",
    "day": r"jours?",
    "week": r"semaines?",
    "month": r"mois",
    "year": r"ans?|années?",
}
MAY_BE_UNITS = {
    "mile": r"mille|mi",
    "cent": r"cents?",
    "day": r"journ\w+|quotidien\w*",
    "week": r"hebdo\w+|quinze jours|quinzaine",
    "month": r"mensuel\w*|semestre|trimestre",
    "year": r"annuel\w*|annivers\w+",
}
BEFORE_UNIT = r"de |d'"
UNSURE_UNITS = frozenset(("foot", "pound", "metre"))

# Without "ne", "pas" may be a step or the pitch of a screw.
NEGATION = r"(?:ne(?= )|n(?='))(?=[^.,;]{0,40}\bpas\b(?! seulement))|jamais|aucune?|rien|ni|sans|non(?! seulement)"
MAY_NEGATE = (
    r"ne|n(?=')|non|pas|nul\w*|hors|ht|sauf|except\w+|exclu\w*|exempt\w*|dépourvue?s?|\w*anti\w*|libre\w*|gratuit\w*"
    r"|peu|moins|seul\w*|uniquement|évit\w+|empêch\w+|interdi\w+|défense|zéro|no|vides?|manqu\w+|absen\w+|épuisée?s?"
    r"|rupture|échec|échou\w+|refus\w*|in(?!t[eé]r|t[eé]g|cl[ou]|form|stal|st[ar]|dust|diq|gr|sér|scr|vit|v[eo]n)\w+"
    r"|im(?!ag|port|prim|press)\w+|ir\w+|ill[iéo]\w+|dés[aeéhio]\w+|dé(?:conseil|caf)\w+|mal\w*|mauvais\w*|ignor\w+"
    r"|résist\w+|sus|plutôt|lieu|cess\w+|fini\w*|écart|abri|éloign\w+|dégag\w+|nue?s?"
)
NEGATIVE_PREFIX = r"in|im|ir|il|des?|mal|me|anti"
NEGATIVE_SUFFIX = r"(?!)"
CONTRASTS = {
    "included": r"inclus(?:es?)?|compris(?:es?)?|incl|ttc",
    "excluded": r"hors|exclue?s?|ht",
    "with": r"avec",
    "without": r"sans",
    "before": r"avant|auparavant",
    "after": r"après(?!-)",
    "least": r"minim\w+|au moins",
    "most": r"max|maxim\w+|au plus",
    "left": r"gauche\w*",
    "right": r"droite?s?|droitiers?",
    "men": r"hommes?|masculin\w*",
    "women": r"femmes?|féminin\w*|dames?",
    "inside": r"intérieur\w*|dedans",
    "outside": r"extérieur\w*|dehors",
    "warm": r"chaude?s?",
    "cold": r"froide?s?|frais|fraîches?",
}
TITLES = {
    "mr": r"(?-i:M)|monsieur|mr",
    "mrs": r"mme|madame|mlle|mademoiselle|mrs|ms|miss",
    "dr": r"dre?|docteure?",
    "prof": r"pre?|prof\w*",
}

# "Ton" is also a shade.
INFORMAL = (
    r"tu|toi|te|t(?=')|ta|tes|(?<!\b(?:le|un|du|au|ce) )(?<!sur )ton(?! (?:sur|chaud|froid|clair|foncé|neutre|pastel))"
)
FORMAL = r"(?<!rendez-)vous|votre|vos|vôtres?|(?!chez|assez|nez|rez|rendez-vous)(?-i:\w+ez)"
CHATTER = r"traduction|tradui(?:t|re)|en tant qu'ia|modèle de langage|(?:remarque|note)(?= ?:)"
MAY_CHATTER = r"tradu\w+|sûr|ia|modèle|désolée?|peux|pas|remarques?|notes?"

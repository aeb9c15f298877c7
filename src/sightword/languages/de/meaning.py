"""What the checks must know of German. `languages/en/meaning.py` explains the names."""

NAME = "German"
COMPOUNDS = True
ENDING = r"(?:e[mnrst]?|ern|ten?|[nst])$"
# Left of a word whose stem was found, and no part of a compound. As `dictionary.folded` spells them.
SUFFIX = r"(?:i?er|t?ion|is[ic]h?|lich|ig|ung|ceit|heit|end|bar|t|e[mnrs]?|s){1,4}"
_FUNCTION_WORDS = """ab aber alle allen als am an auch auf aus bei beim bin bis bitte da dabei damit dann das dass
dein deine deinem deinen deiner dem den denen der deren des dessen dich die dies diese diesem diesen dieser dieses dir
doch du durch ein eine einem einen einer eines er es exkl für habe haben hast hat hatte hatten herr herrn ich ihm ihn
ihnen ihr ihre ihrem ihren ihrer ihres im in inkl ins ist kann kannst kein keine keinen können lassen lässt man mein
meine mich mir mit muss müssen nach nicht noch ob oder ohne sein seine seinem seinen seiner sich sie sind so sodass
soll sollte sowie um und uns unser unsere unserem unseren unserer vom von vor war waren was wenn wer werden wie wir
wird wo worden wurde wurden würde zu zum zur zzgl über"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
_LIGHT_WORDS = "befinden befindet entlang gerade her herum herunter hin hinter hinunter machen macht trägt während"
LIGHT_WORDS = frozenset(_LIGHT_WORDS.split())

_UNITS = "ein zwei drei vier fünf sechs sieben acht neun"
_TEENS = "zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn"
_TENS = "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig"
NUMBERS = {word: value for value, word in enumerate(f"null {_UNITS} {_TEENS}".split())}
NUMBERS |= {
    f"{unit}und" * bool(value) + word: 10 * tens + value
    for tens, word in enumerate(_TENS.split(), 2)
    for value, unit in enumerate(["", *_UNITS.split()])
}
NUMBERS |= {"eins": 1, "eine": 1, "hundert": 100, "tausend": 1000}
NUMBERS |= dict.fromkeys(("million", "millionen", "mio"), 10**6) | dict.fromkeys(("billion", "billionen"), 10**12)
NUMBERS |= dict.fromkeys(("milliarde", "milliarden", "mrd"), 10**9)
NUMBER_JOINER = ""
AND_A_HALF = r"(?:und)?einhalb"
ORDINAL_ENDING = r"s?te[lmnrs]?$"
ORDINALS = {
    stem + ending: value
    for stem, value in (("erste", 1), ("dritte", 3), ("siebte", 7))
    for ending in ("", "l", "m", "n", "r", "s")
}
UNSURE_NUMBERS = frozenset(
    (
        "ein",
        "eine",
        "eins",
        "null",
        "sieben",
        "viertel",
        "zweite",
        "zweiten",
        "zweiter",
        "zweites",
        "zweitem",
        *ORDINALS,
    )
)
COUNTING = r"paar|dutzend|uhr|prozent|grad"
MAY_COUNT = {
    1: r"ein\w*|halb\w*",
    1.5: r"anderthalb\w*",
    2: r"beide\w*|\w*paar\w*|doppel\w*|zwilling\w*|duo|halb\w*",
    3: r"dritt\w+|trio",
    4: r"quartal\w*",
    6: r"halbe\w* (?:jahr|dutzend)\w*",
    7: r"rund um die uhr",
    10: r"jahrzehnt\w*",
    12: r"mittag\w*|dutzend\w*",
    24: r"rund um die uhr",
    100: r"jahrhundert\w*",
}

_HOUR = r"(?P<hour>\d\d?|mittag|mitternacht)"
_HALF_DAY = (
    r"(?: (?:(?P<am>morgens|früh|vormittags|am (?:morgen|vormittag))|(?P<pm>(?:am )?(?:nachmittags?|abends?))))?"
)
CLOCK_TIMES = (
    rf"(?:(?P<minutes_before>\d\d?) vor |(?P<minutes_after>\d\d?) nach )?(?P<before>halb) {_HOUR}(?: uhr)?{_HALF_DAY}",
    rf"(?:(?P<after>viertel)|(?P<minutes_after>\d\d?)(?: minuten)?) nach {_HOUR}(?: uhr)?{_HALF_DAY}",
    rf"(?:(?P<before>viertel)|(?P<minutes_before>\d\d?)(?: minuten)?) vor {_HOUR}(?: uhr)?{_HALF_DAY}",
    rf"(?P<hour>\d\d?) uhr (?P<minutes_after>[0-5]?\d){_HALF_DAY}",
    rf"(?P<hour>\d\d?)(?:[:.](?P<minutes_after>[0-5]\d))?[ -]?uhr{_HALF_DAY}",
    rf"(?P<hour>\d\d?)[:.](?P<minutes_after>[0-5]\d){_HALF_DAY}",
)
CLOCK_WORDS = {"halb": 30, "viertel": 15, "mittag": 12, "mitternacht": 0}
LATE_IN_THE_DAY = r"\w*(?:abend|nachmittag|nacht)s?|p\.?m"

UNITS = {
    "inch": r"zoll",
    "foot": r"fu(?:ß|ss)",
    "yard": r"yards?",
    "mile": r"meilen?",
    "millimetre": r"millimetern?|mm",
    "centimetre": r"zentimetern?|cm",
    "metre": r"(?:quadrat|kubik)?metern?",
    "kilometre": r"(?:quadrat|stunden)?kilometern?|km",
    "acre": r"acres?",
    "hectare": r"hektar",
    "ounce": r"unzen?",
    "pound": r"pfund",
    "gram": r"gramm",
    "kilogram": r"kilo(?:gramm)?|kg",
    "pint": r"pints?",
    "gallon": r"gallonen?",
    "millilitre": r"millilitern?|ml",
    "litre": r"litern?",
    "fahrenheit": r"(?:grad )?fahrenheit",
    "celsius": r"(?:grad )?celsius",
    "dollar": r"(?:us-)?dollars?",
    "euro": r"euros?",
    "franc": r"franken",
    "penny": r"pence|penn(?:y|ies)",
    "cent": r"cents?",
    "second": r"sekunden?",
    "minute": r"minuten?",
    "hour": r"stunden?|std",
    "day": r"(?:werk|arbeits)?tag(?:en?)?",
    "week": r"wochen?",
    "month": r"monat(?:en?)?",
    "year": r"jahr(?:en?)?",
}
BEFORE_UNIT = r"quadrat|kubik|werk|arbeits|us-"
UNSURE_UNITS = frozenset(("foot",))
MAY_BE_UNITS = {
    "inch": r"\w*z[oö]ll\w*|inch\w*",
    "ounce": r"\w+unzen?",
    "foot": r"\w*f[uü](?:ß|ss)\w*",
    "mile": r"\w*meile\w*",
    "acre": r"morgen",
    "pound": r"\w*pf[uü]nd\w*",
    "pint": r"pint\w+",
    "litre": r"liter\w+",
    "metre": r"meter\w+|\w+meter",
    "second": r"\w*sek\w*",
    "minute": r"\w*min\w*",
    "hour": r"\w*st[uü]nd\w*|uhr",
    "day": r"\w*t[aä]g\w*",
    "week": r"\w*w[oö]ch\w*",
    "month": r"\w*monat\w*",
    "year": r"\w*j[aä]hr\w*",
}

NEGATION = r"nicht(?! nur)|kein(?:e[mnrs]?)?|nie|niemals|nichts|niemand|weder|ohne|exkl"
MAY_NEGATE = (
    r"nicht\w*|kein\w*|nein|nirgend\w+|niemand\w+|\w*frei\w*|\w*(?<!sch)los\w*|\w*neutral\w*|ziehen|trenn\w+|schütz\w+"
    r"|un(?!d\b|ter|s\b|ser)\w+|\w*anti\w*|non|no"
    r"|\w+(?:fest|sicher|dicht|beständig|echt|hemmend|arm|abweisend)(?:e[mnrs]?)?|\w*schutz\w*|nur|erst|kaum|außer\w*"
    r"|ausge(?:nomm|schloss)\w+|exklusive|zzgl|zuzüglich|netto|\w*meiden?|verhinder\w+|verbot\w*|untersagt|fern\w*"
    r"|fehl\w+|null|statt|anstatt|wenig\w*|egal|leer\w*|ausverkauft|vergriffen|falsch\w*|verzicht\w+|miss\w+"
    r"|in(?:akt|kom|dir|off|sta|tol)\w+|il\w+|irr\w+|gratis|weg|nackt\w*"
)
NEGATIVE_PREFIX = r"un|nicht"
NEGATIVE_SUFFIX = r"los|frei"
CONTRASTS = {
    "included": r"inkl|inklusive|einschlie(?:ß|ss)lich|inbegriffen|enthalten",
    "excluded": r"exkl|zzgl|zuzüglich|ausgenommen|ausgeschlossen",
    "with": r"mit",
    "without": r"ohne",
    "before": r"vor|bevor|vorher|zuvor",
    "after": r"nach|nachdem|danach|nachher",
    "least": r"mind|mindest\w+|minim\w+",
    "most": r"max|maxim\w+|höchst\w+",
    "left": r"link(?:s\w*|e[mnrs]?)",
    "right": r"recht(?:s\w*|e[mnrs]?)",
    "men": r"herren\w*|mann|männer\w*",
    "women": r"damen?\w*|frau\w*",
    "inside": r"innen\w*|drinnen",
    "outside": r"außen\w*|draußen",
    "warm": r"hei(?:ß|ss)(?:e[mnrs]?)?|warm\w*",
    "cold": r"kalt\w*|kühl\w*",
}
TITLES = {"mr": r"herrn?|mr", "mrs": r"frau|fräulein|mrs|ms|miss", "dr": r"dr|doktor\w*", "prof": r"prof\w*"}

INFORMAL = r"du|dich|dir|dein(?:e[mnrs]?)?"
# At the start of a sentence the capital does not tell these from "she", "they" and "their".
FORMAL = r"(?-i:Sie|Ihnen|Ihr(?:e[mnrs]?)?)"
CHATTER = r"übersetzung|übersetz(?:t|en)|als ki|sprachmodell|(?:anmerkung|hinweis)(?=:)"
MAY_CHATTER = r"übersetz\w+|sicher|natürlich|ki|\w*modell|leid\w*|kann|nicht|anmerkung\w*|hinweis\w*|notiz\w*"

"""What the checks must know of English. Patterns match whole words, in any case; spaces in them are literal.

A `MAY_` pattern is generous: it excuses the other side of a translation, and never raises a doubt itself.
"""

NAME = "English"
COMPOUNDS = False
ENDING = r"(?:i?e?s|i?ed|ing|i?ly|e|y)$"
_FUNCTION_WORDS = """a about all also am an and any are aren as at be been being but by can cannot could did didn do
does doesn don dr each excl for from had has have he her here him his how if in incl into is isn it its just ll may me
might mr mrs ms must my no nor not of off on onto or our out over per please re shall she should so some such than
that the their them then there these they this those to too up us ve was wasn we were what when where which while who
whom whose will with without won would you your yours"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
# A good translation often folds these into a neighbour: "a man wearing a hat" is "ein Mann mit Hut".
_LIGHT_WORDS = """against along around away down dressed front haired herself himself made make makes people person
piece scene through themselves time top towards wearing wears working"""
LIGHT_WORDS = frozenset(_LIGHT_WORDS.split())

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: value for value, word in enumerate(_SMALL.split())}
NUMBERS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
NUMBERS |= {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "trillion": 10**12}
NUMBERS |= {"bn": 10**9}
NUMBER_JOINER = "and"
AND_A_HALF = r" and a half"
ORDINAL_ENDING = r"(?:ie)?ths?$"
ORDINALS = {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
ORDINALS |= {f"{word[:-1]}ieth": NUMBERS[word] for word in _TENS.split()}
# Number words that often are none: "the red one", "zero waste".
UNSURE_NUMBERS = frozenset(("one", "zero", "first", "second", "third"))
# Words that go with numbers, and may vanish among digits.
COUNTING = r"pairs?|couple|dozen|past|clock|pm|percent|degrees?"
MAY_COUNT = {
    0: r"no|none|nil|nought|midnight",
    1: r"an?|single|once|per|each|every|mono\w*",
    2: r"both|pairs?|couple|doubles?|dual|duo|twins?|twice|bi\w+|fortnight\w*|hal[fv]\w*|n?either|other|between",
    3: r"tri\w+|thrice|thirds|quarter\w*",
    4: r"quad\w*|quarter\w*",
    5: r"pent\w+",
    6: r"hex\w*|half a dozen",
    8: r"oct\w+|week",
    10: r"decades?|tens",
    12: r"noon|midday|dozens?",
    14: r"fortnight\w*|(?:two|2) weeks",
    15: r"fortnight\w*|(?:two|2) weeks|quarter",
    24: r"a?round[ -]the[ -]clock|midnight|day|two dozen",
    30: r"half",
    100: r"centur\w+|hundreds|percent|per cent|full\w*|pure|all",
    1000: r"thousands|millenni\w+",
    10**6: r"millions",
    10**9: r"billions",
}

# These read a text whose numbers are in digits. The first that matches a stretch of it decides.
_HOUR = r"(?P<hour>\d\d?|noon|midday|midnight)"
_HALF_DAY = r"(?: ?(?:(?P<am>a\.?m|in the morning)|(?P<pm>p\.?m|in the (?:afternoon|evening))))"
_ENDS = r"(?=\W*$|[,;]| (?:[ap]\.?m|o'clock|on|in the|and|at|every|each|sharp|today|tonight|tomorrow|this|when)\b)"
CLOCK_TIMES = (
    rf"(?:(?P<after>half|quarter)|(?P<minutes_after>\d\d?)(?: minutes)?) past {_HOUR}{_HALF_DAY}?",
    rf"(?P<before>quarter) (?:to|till) {_HOUR}{_HALF_DAY}?",
    rf"(?P<after>quarter) after {_HOUR}{_HALF_DAY}?",
    rf"(?:(?<=at )|(?<=[ ']s )|(?<=it is )|(?<=it was )|(?<=until ))(?P<minutes_before>5|10|2[05])(?: minutes)? to "
    rf"{_HOUR}{_ENDS}{_HALF_DAY}?",
    rf"(?P<after>half) {_HOUR}{_ENDS}{_HALF_DAY}?",
    rf"(?P<hour>\d\d?)(?:[:. -](?P<minutes_after>[0-5]\d))?(?: o'clock)?{_HALF_DAY}",
    rf"(?:(?<=at )|(?<=until )|(?<=by ))(?P<hour>1?\d)[ -](?P<minutes_after>[1-5][05]){_ENDS}",
    r"(?P<hour>\d\d?) o'clock",
)
CLOCK_WORDS = {"half": 30, "quarter": 15, "noon": 12, "midday": 12, "midnight": 0}
LATE_IN_THE_DAY = r"afternoon|evening|\w*night|p\.?m"

UNITS = {
    "inch": r"inch(?:es)?",
    "foot": r"f(?:oo|ee)?t",
    "yard": r"yards?|yds?",
    "mile": r"miles?|mph",
    "millimetre": r"millimet(?:re|er)s?|mm",
    "centimetre": r"centimet(?:re|er)s?|cm",
    "metre": r"met(?:re|er)s?",
    "kilometre": r"kilomet(?:re|er)s?|km",
    "acre": r"acres?",
    "hectare": r"hectares?",
    "ounce": r"ounces?|oz",
    "pound": r"pounds?|lbs?",
    "gram": r"gram(?:me)?s?",
    "kilogram": r"kilo(?:gram(?:me)?)?s?|kgs?",
    "pint": r"pints?",
    "gallon": r"gallons?",
    "millilitre": r"millilit(?:re|er)s?|ml",
    "litre": r"lit(?:re|er)s?",
    "fahrenheit": r"(?:degrees )?fahrenheit",
    "celsius": r"(?:degrees )?(?:celsius|centigrade)",
    "dollar": r"dollars?",
    "euro": r"euros?",
    "franc": r"francs?",
    "penny": r"pence|penn(?:y|ies)",
    "cent": r"cents?",
    "second": r"seconds?|secs?",
    "minute": r"minutes?|mins?",
    "hour": r"hours?|hrs?",
    "day": r"days?",
    "week": r"weeks?",
    "month": r"months?",
    "year": r"years?|yrs?",
}
BEFORE_UNIT = r"(?:square|sq\.?|cubic|fluid|fl\.?|working|business) "
# After a number these may be something else.
UNSURE_UNITS = frozenset(("yard",))
MAY_BE_UNITS = {
    "inch": r"\d+ ?in|in\.",
    "pound": r"quid",
    "dollar": r"bucks?",
    "penny": r"\d+p",
    "hour": r"hourly|o'clock|\d* ?[ap]\.?m|clock|\d+:\d\d",
    "day": r"daily|fortnight\w*",
    "week": r"weekly|fortnight\w*",
    "month": r"monthly|quarter\w*",
    "year": r"yearly|annual\w*|age[ds]?|old|decades?|century",
}

NEGATION = (
    r"(?<! or )not(?! only| just)|no(?!\.? ?\d|\.| time| two| matter| doubt| more than| less than| later| sooner)"
    r"|never|none|nothing|nobody|nowhere|neither|cannot|\w+n't|without|non-\w+|excl(?:uding|uded|usive of)?"
    r"|(?<!hands)(?<!toll)-free|free (?:from|of)(?! charge)"
)
MAY_NEGATE = (
    r"no|not|nor|non\w*|\w*less(?:ly|ness)?|\w*free\w*|un(?!der|it|iver|iq|if|ion)\w+|dis\w+"
    r"|in(?:ac|ad|ap|co|de|di|ed|ef|el|ex|of|su|to|va|vi)\w+|im[mp]\w+|ir\w+|il\w+|mis\w+|de(?:ac|caf|ni|ny|cl)\w*"
    r"|anti\w*|\w*proof|\w*resist\w*|only|just|but|except\w*|exclu\w+|ex|avoid\w*|prevent\w*|stop\w*|away|off|out"
    r"|hardly|barely|scarcely|seldom|rarely|few|little|fail\w*|lack\w*|refus\w+|refrain\w*|forbid\w*|prohibit\w*"
    r"|ban(?:ned)?|zero|empty|blank|bare\w*|until|yet|still|instead|rather|plus|extra|low|safe\w*|eas\w+|wrong\w*"
    r"|false|keep\w*|beware|mind|careful|gone|absen\w+|optional|ignor\w+|skip\w*|w/o|plain|ever|whatever|expired"
    r"|different|short|mal\w+|down|quiet\w*|silent\w*|smooth\w*|loose|regardless|any\w*"
)
# A word with one of these means the opposite of the rest of it.
NEGATIVE_PREFIX = (
    r"un|non|dis(?!play|count|cover|pos|patch|close|miss|solv|charg|tan)"
    r"|i[mnr](?=\w+(?:ble|ive|ate|ect|ent|al|ete|id)$)"
)
NEGATIVE_SUFFIX = r"less|free"
CONTRASTS = {
    "included": r"incl(?:uding|uded|udes?|usive)?|inc",
    "excluded": r"excl(?:uding|uded|udes?|usive of)?|ex",
    "with": r"with",
    "without": r"without|w/o",
    "before": r"before|prior|ago",
    "after": r"after\w*",
    "least": r"min(?:imum)?|at least",
    "most": r"max(?:imum)?|at most",
    "left": r"left",
    "right": r"right",
    "men": r"m[ae]n|mens|male|gentlem[ae]n",
    "women": r"wom[ae]ns?|female|lady|ladies",
    "inside": r"indoors?|inside",
    "outside": r"outdoors?|outside",
    "warm": r"hot|warm",
    "cold": r"cold|cool",
}
TITLES = {"mr": r"(?-i:Mr)", "mrs": r"(?-i:Mrs|Ms|Miss)", "dr": r"(?-i:Dr)", "prof": r"(?-i:Prof|Professor)"}

READER = r"you|your|yours|yourself"
READERS = r"yourselves|(?:both|all|two|each) of you|you (?:both|all|two|guys)"
OTHERS = r"she|her|it|its|they|them|their"
# What an LLM says around a translation, or in place of one.
CHATTER = (
    r"translat(?:ion|ed|e)|^(?:sure|certainly|of course)[,!]|as an ai|language model"
    r"|i(?:'m| am) (?:sorry|unable|not able)|i can(?:no|')t|notes?(?=:)"
)
MAY_CHATTER = (
    r"translat\w+|ratio|sure|certainly|course|ai|model|sorry|unable|can(?:no|')t|not|notes?|tips?|nb|remarks?|notice"
)

"""The classes of English words that decide which question fits a phrase. Nouns and verbs are lemmas."""


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


PEOPLE = _words(
    """man men woman women person people boy girl child children kid baby toddler infant adult teenager teen
    youth youngster guy lady gentleman male female couple crowd family friend mother father mom dad parent son
    daughter brother sister husband wife bride groom player worker student teacher athlete artist musician
    singer dancer performer rider driver cyclist bicyclist biker motorcyclist surfer skier skater skateboarder
    snowboarder swimmer runner racer hiker climber diver kayaker jockey cowboy soldier officer policeman
    fireman firefighter fisherman chef cook vendor customer tourist spectator onlooker pedestrian passenger
    audience team band doctor nurse guitarist photographer cheerleader wrestler boxer gymnast goalie referee
    individual member clown monk farmer someone somebody he she they"""
)
ANIMALS = _words(
    """animal dog puppy cat kitten horse pony cow bull sheep goat pig bird duck goose swan fish bear deer
    monkey elephant camel donkey squirrel rabbit greyhound terrier poodle retriever collie shepherd labrador"""
)
BEINGS = PEOPLE | ANIMALS
GROUPS = _words("group crowd couple pair team bunch lot number line pack herd flock family trio")
UNMARKED_PLURALS = _words("people men women children police they we others")
CLOTHES = _words(
    """shirt t-shirt tshirt tee top blouse sweater sweatshirt hoodie jacket coat raincoat vest suit wetsuit
    swimsuit bikini trunk dress gown skirt pant pants trouser trousers jean jeans short shorts overall overalls
    uniform jersey costume outfit clothes clothing attire gear garb apron robe hat cap beanie helmet scarf tie
    glove shoe boot sandal sneaker sock glasses sunglasses sunglass goggles goggle mask leotard pajama pajamas
    diaper collar muzzle harness"""
)
COLOURS = _words("black white red green blue yellow orange pink purple brown gray grey tan beige blond blonde")
TIMES = _words(
    """day daytime night nighttime morning afternoon evening sunset sunrise dusk dawn twilight noon winter
    summer autumn wintertime christmas halloween"""
)
# Nouns after "in", "on" or "at" that say how and not where: in unison, on a phone, at high speed.
NOT_PLACES = _words(
    """unison formation motion action speed color colour style position pose order attempt effort preparation
    celebration excitement joy amazement conversation phone cellphone telephone leash fire time circle row
    turn hair ponytail pigtail protest activity trick"""
)
PLACE_PREPOSITIONS = _words(
    """in on at near by beside behind under underneath beneath above below inside outside through across along
    alongside around over into onto toward towards up down off out past between among amongst atop against
    next upon"""
)
# The preposition belongs to the verb, so the question is "What is she looking at?" and not "Where".
PREPOSITIONAL_VERBS = {
    "at": _words("look stare glance gaze smile laugh point wave yell shout bark aim swing throw"),
    "with": _words("play work talk speak chat dance fight wrestle pose interact cover fill"),
    "to": _words("talk speak listen sing read wave"),
    "for": _words("wait look search reach pose prepare shop jump dive perform"),
    "on": _words("work chew focus concentrate"),
    "after": _words("run chase"),
    "from": _words("drink eat hang jump"),
}
# After these, "up" and "down" open a phrase ("walks down the street") and are no particle ("picks up a ball").
MOTION_VERBS = _words(
    "walk run ride go come climb slide ski race drive roll travel move jump hike skate sled stroll swim look "
    "fly fall leap dive bend reach"
)
# They say nothing without what follows, which the rules do not read: tries to, gets ready, seems happy.
INCOMPLETE_VERBS = _words("try attempt get seem appear begin start prepare let go have be do keep help make take")
VERBS_OF_INTENT = _words("try attempt prepare learn begin start pretend struggle wait")
NOUNS_IN_ING = _words(
    "building clothing ceiling railing painting wedding evening morning ring swing string thing king wing "
    "spring clearing opening awning earring sibling something gathering meeting setting landing scaffolding"
)

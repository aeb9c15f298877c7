"""Where a German sentence ends, and where it does not. The names are explained in `en/sentences.py`."""

TITLE = r"Hr|Fr|Dr|Prof|St|(?i:bzw|ca|inkl|exkl|zzgl|ggf|vgl|evtl|sog)|\d+"
ABBREVIATION = (
    "(?i:usw|etc|nr|abb|tel|max|min|mind|std|sek|stk|mwst|ust|str|mio|mrd|tsd|gr|tlg|vol|pck|jh|co|inkl|exkl|"
    "jan|feb|apr|aug|sept?|okt|nov|dez)|Mo|Di|Mi|Do|Fr|Sa|So"
)
SHORT_WORD = "Art"
OPENER = "Der|Die|Das|Ein|Eine|Er|Sie|Es|Wir|Ich|Bitte"
CONJUNCTION = "und|aber"
PREPOSITION = "mit|auf"
UNFINISHED = "der|die|das|den|dem|des|eine[mnrs]?|und|oder|von|für|im|zum|zur"

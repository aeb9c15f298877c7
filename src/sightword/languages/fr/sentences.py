"""Where a French sentence ends, and where it does not. The names are explained in `en/sentences.py`."""

TITLE = "MM|Mme|Mlle|Dr|Pr|Ste?|(?i:cf|env|ex)"
ABBREVIATION = "(?i:etc|fig|réf|tél|max|incl|excl|env|qté|av|co|janv|févr|avr|juil|oct|nov|déc|lun|ven|sam|dim)"
SHORT_WORD = "(?i:art|vol|min|mar|mer|jeu|sept)"
OPENER = "Le|La|Les|Une?|Il|Elle|Ils|Elles|Nous|Vous|Je|Ce|Cette|Veuillez"
CONJUNCTION = "et|mais"
PREPOSITION = "avec|dans|sur"
UNFINISHED = "le|la|les|une?|de|du|des|à|aux?|et|ou|pour"

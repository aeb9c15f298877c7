"""Where an English sentence ends, and where it does not. Each value is a regular expression for one word."""

# A full stop after one of these never ends a sentence.
TITLE = (
    r"Mrs?|Ms|Mx|Dr|Prof|Rev|Fr|Hon|Gen|Col|Capt|Lt|Sgt|Gov|Sen|Rep|St|Mt|Ft|Attn|Messrs|"
    r"(?i:vs|cf|viz|approx|appx|ca|incl|excl|feat|esp)"
)
ABBREVIATION = (
    "(?i:etc|inc|ltd|co|corp|bros|dept|govt|assn|univ|jr|nos|vol|ref|tel|ext|max|min|avg|est|secs?|mins|hrs?|yrs?|mos?|"
    "oz|lbs?|sq|cu|ea|pcs?|qty|doz|pkg|tsp|tbsp|gal|dia|diam|adj|addl|acct|misc|orig|opt|ave|apt|blvd|pp|ch|para|"
    "ed|gen|temp|mfg|intl|natl|asst|assoc|jan|feb|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|thu|thurs?|fri)"
)
# These are abbreviations only sometimes.
SHORT_WORD = "(?i:no|in|art|fig|mar|wed|sat|sun|cap|col|sect|chap|app|pat|rec|reg|lit|pop)"
OPENER = (
    "An?|The|This|That|These|Those|It|Its|He|She|They|We|You|There|Our|Your|My|His|Her|Their|I|Please|If|When|But|"
    "Then|Do|Don't|What|How|Why"
)
CONJUNCTION = "and|but|or|while|because|although|when|where|which|who|that"
PREPOSITION = "with|in|on|at|for|from|near|under|behind|beside"
# No line of a list or heading ends in one of these.
UNFINISHED = (
    "an?|the|and|or|but|of|with|from|than|into|your|our|their|its|my|because|is|are|was|were|has|have|been|will"
)

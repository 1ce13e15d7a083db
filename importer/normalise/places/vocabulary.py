"""What locations hold besides the index's names. Everything here is spelt as a `name_key`."""

from importer.normalise.places.gazetteer import Entry, meanings


def nicknamed(key: str) -> tuple[Entry, ...]:
    meant, within = NICKNAMES[key]
    return tuple(entry for entry in meanings(meant) if within in (entry.country, entry.region))[:1]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names that the index lacks or has wrong: the key of what each means, and that place's country or region.
NICKNAMES = {
    **dict.fromkeys(("us", "usa", "america", "united states of america"), ("US", "US")),
    **dict.fromkeys(("new england", "midwest", "pacific northwest", "conus"), ("US", "US")),
    **dict.fromkeys(("uk", "great britain", "britain"), ("GB", "GB")),
    **dict.fromkeys(("bay area", "silicon valley", "socal", "norcal"), ("california", "US")),
    **dict.fromkeys(("nyc", "new york city"), ("new york city", "US")),
    **dict.fromkeys(("sf", "sfo"), ("san francisco", "US")),
    **dict.fromkeys(("deutschlandweit", "ger"), ("DE", "DE")),
    "uae": ("AE", "AE"),
    "ksa": ("SA", "SA"),
    "korea": ("KR", "KR"),
    "turkey": ("TR", "TR"),
    "macedonia": ("MK", "MK"),
    "bosnia": ("BA", "BA"),
    "dfw": ("dallas", "US"),
    "slc": ("salt lake city", "US"),
    "cdmx": ("mexico city", "MX"),
    "blr": ("bengaluru", "IN"),
    "tlv": ("tel aviv", "IL"),
    "hcmc": ("ho chi minh city", "VN"),
    "nrw": ("nordrhein westfalen", "DE"),
    "washington dc": ("washington", "US-DC"),
    "washington state": ("WA", "US"),
    "new york state": ("NY", "US"),
    "upstate new york": ("NY", "US"),
}

# These are never a place, though a village somewhere may have the name.
FILLER = _words("""
    remote remotely hybrid onsite site office offices hq headquarters headquarter home homeoffice virtual
    based only preferred work from within the of at near around area greater metro metropolitan region regional
    location locations multiple various any all other flexible optional fully first friendly nationwide
    timezone timezones time zone zones hours tbd tba none unknown unavailable job jobs position role
    teletravail remoto remota hibrido hybride presencial zdalnie distans buro raum standort umgebung
""")

# These are a place only before its region or as one, as in "Mobile, AL" and "Portland, OR".
ORDINARY = _words("""
    north south east west northern southern eastern western central northeast northwest southeast southwest
    coast pacific atlantic mountain midlands upper lower downtown uptown midtown city town village county state
    province district center centre campus field mobile national federal capital main corporate enterprise
    university college hospital airport plant factory store warehouse lab studio hub street commerce industry
    union division sales normal universal independence liberty hope opportunity march best open travel
    in on to is as by no do me so be am an my la de et est na pt are can per com
""")

# Codes of countries that, with no city before them, are as likely a time zone or "not applicable".
NOT_COUNTRIES = _words("et est pt na")

CONJUNCTIONS = _words("or and oder und ou")

# A name before one of these is an address, not the town.
STREET_WORDS = _words("""
    street st road rd avenue ave boulevard blvd drive lane way highway parkway square plaza mall hall house
    building tower strasse str platz
""")

# What follows one of these is where the job is not.
EXCLUSIONS = (
    r"excluding|excl|except|outside(?: of)?(?= the| US| EU)|not in|non(?=-(?:US|EU|UK))|ausser|sauf|hors"
)

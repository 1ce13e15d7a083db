"""One spelling for each place name, so that "St. Jérôme" and "saint-jerome" are the same key."""

import re
import unicodedata

WORD = r"[^\W\d_]+"

_WORDS = re.compile(WORD)
# Unicode does not decompose these letters. An apostrophe does not end a word.
_PLAIN_LETTERS = str.maketrans("øØłŁđĐıðÐ", "oOlLdDidD", "'’‘`ʻʼ")
_ACCENTS = re.compile("[\u0300-\u036f]")
_INITIALS = re.compile(r"\b(?:[A-Za-z]\.){1,2}[A-Za-z]\b\.?")
_SHORT_FORMS = {"saint": "st", "sankt": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}


def unaccented(text: str) -> str:
    """Keeps the case, which tells the code "IN" from the word "in". "U.S." becomes "US"."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN_LETTERS)
    text = text.replace("'", "")
    return _INITIALS.sub(lambda found: found[0].replace(".", "").upper(), text) if "." in text else text


def word_key(word: str) -> str:
    word = word.casefold()
    return _SHORT_FORMS.get(word, word)


def name_key(name: str) -> str:
    return " ".join(map(word_key, _WORDS.findall(unaccented(name))))

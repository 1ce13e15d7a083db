"""The words around an amount that say whether it is the job's pay."""

import re
from enum import IntEnum


class Label(IntEnum):
    """What an advert calls an amount. Of several amounts, those with the highest label are its pay."""

    NOT_PAY = 0
    # A verb such as "earn" or "pays", which is also used of other money.
    MAYBE_PAY = 1
    # Pay with commission, bonus or shares added.
    TOTAL = 2
    PAY = 3


_PAY = (
    r"salar(?:y(?: budget)?|ies(?= range| for| start)|ied|io|ial|iale|is)|salário|compensation"
    r"|wages?|remuneration|base(?: pay| rate| range)?"
    r"|(?:pay|comp) (?:range|rate|scale|band|is|for|of|between|starts|ranges)\w*|pay(?= ?[:(–-])|(?<!\w )pay(?= ?$)"
    r"|(?:hourly|daily|day|starting|annual|weekly|monthly|competitive) (?:rate|pay|range)s?|rate(?= ?:| of pay)"
    r"|hiring range|ctc|ral|tjm|\w*gehalt\w*|\w*vergütung|\w*lohn|salaire|rémunération|sueldo|remuneraci[oó]n"
    r"|retribuci[oó]n|remuneração|stipendio|retribuzione|\w+salaris|wynagrodzenie|\w*lön|løn|lønn|mzda"
    r"|brut|brutt?o|brutos|gross(?! [mrpsb])"
)
_PAY_UNSPACED = "年収|年俸|月給|月収|時給|日給|給与|月薪|年薪|薪资|薪資|연봉|월급|시급|급여"
_TOTAL = (
    r"ote|on.target \w+|total (?:\w+ ){0,2}(?:compensation|comp|pay|earnings|package)"
    r"|earnings? potential|earnings|total cash"
    r"|(?:salary|base|compensation)(?: range)?,? (?:\+|&|plus|and|with) [\w ]{0,25}?"
    r"(?:variable|commissions?|equity|bonus|stock)(?: and \w+| pay| options)?(?=,? ?(?:[:(]|is |for this|range))"
)
_MAYBE_PAY = (
    r"pays?|paying|paid|earn|earning|rate|range|starts? at|starting at|package|receives?|offer(?:s|ing)?"
    r"|verdien\w+"
)
_NOT_PAY = (
    r"bonus\w*|stipends?|allowances?|budgets?|reimburs\w+|equity|stock|shares|options|rsus?|commissions?|variable"
    r"|incentives?|sign(?:ing|.on)|relocation|referrals?(?: pay)?|tuition|scholarships?|loans?|repayment|insurance"
    r"|coverage|deductible|premiums?|differential|match(?:es|ing)?|contribut\w+|hsa|fsa|pension|retirement|credits?"
    r"|vouchers?|discounts?|donat\w+|gifts?|prizes?|awards?|grants?|fees?|costs?|price[ds]?|expenses?|spend\w*"
    r"|raised?|raising|fund(?:ing|ed|s)?|invest\w+|valuation|valued|worth|revenues?|arr|mrr|acv|gmv|turnover"
    r"|profits?|quotas?|deals?|contracts|pipeline|portfolio|savings?|saved?|assets|customers|clients|users|members"
    r"|employees(?! in| based| located)|people|subsid\w+|assistance|perks?|wellness|fertility|adoption|learning"
    r"|training|per diem|visa|increases?|sacrifice|threshold|leave|disability|accounts|values?|sizes?"
    r"|in wages|in salaries|(?:average|median) salar\w+"
    r"|\w*prämie|\w*zuschuss|\w*budget|\w*umsatz|\w*gutschein|zulage|prime|tickets?|chiffre d.affaires|levée?|bono"
)
# "Life cover of 2x salary, up to $300,000".
_SHARE_OF_PAY = r"(?:%|\dx|times) (?:\w+ ){0,3}(?:salary|pay)\b"
_LABELS = re.compile(
    rf"\b(?=\w)(?:(?P<TOTAL>{_TOTAL})|(?P<PAY>{_PAY})|(?P<NOT_PAY>{_NOT_PAY})|(?P<MAYBE_PAY>{_MAYBE_PAY}))\b"
    rf"|(?P<PAY_>{_PAY_UNSPACED})|(?P<NOT_PAY_>{_SHARE_OF_PAY}|手当|賞与|資本金|売上|補助)"
)
_SENTENCE_END = re.compile(r"(?<!\b\w)(?<!approx)(?<!\bsr)[.!?] |[。•]")
# In "the salary, excluding bonus and equity, is", the bonus is not what the amount is.
_INTERRUPTION = re.compile(
    r"\([^()]*\)|\b(?:exclu\w+|not including|including|inclusive of|before|plus|in addition to|and benefits"
    r"|depend\w+ on|based on|for (?:this|the|an?|our|new|all|full)\b).*?(?=[,:]| is\b| are\b| will\b| ranges?\b|$)"
)
# The words straight after an amount describe it, up to a word or a sign that adds something else.
_ADDITION = re.compile(
    r"\w+:|[+,;:(&|•。]|[.!] | [-–—/] |\d|\b(?:plus|and|with|or|depending|based|commensurate|doe|excl\w*|incl\w*"
    r"|for (?:this|the|candidates|employees|people|those)|zzgl|und|et|más)\b"
)
_LEADING = re.compile(r"^\+?(?: ?\()?")
_WORDS_AFTER = 6


def label_around(before: str, after: str) -> Label | None:
    """What an amount's own sentence calls it, given the text on each side. None if it does not say."""
    following = " ".join(
        _ADDITION.split(_LEADING.sub("", after.lower()), maxsplit=1)[0].split()[:_WORDS_AFTER]
    )
    labels = _labels(following)
    stated_after = next((label for label in labels if label != Label.MAYBE_PAY), None)
    if stated_after in (Label.NOT_PAY, Label.TOTAL):
        return stated_after
    if stated_after:
        return stated_after
    stated_before = label_of(_SENTENCE_END.split(before.lower())[-1])
    return Label.MAYBE_PAY if stated_before is None and labels else stated_before


def label_of(text: str) -> Label | None:
    """What a heading, or the start of a sentence, calls the amount that comes after it."""
    text = text.lower()
    labels = _labels(text)
    if Label.NOT_PAY in labels and not re.search(_SHARE_OF_PAY, text):
        labels = _labels(_INTERRUPTION.sub(" ", text)) or labels
    definite = [label for label in labels if label != Label.MAYBE_PAY]
    return (definite or labels or [None])[-1]


def _labels(text: str) -> list[Label]:
    return [Label[(found.lastgroup or "").rstrip("_")] for found in _LABELS.finditer(text)]

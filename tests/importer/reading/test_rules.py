import pytest

from importer.fields import ListingFields
from importer.reading.rules import Rules


@pytest.mark.parametrize(
    ("word", "title", "matches"),
    [
        ("java", "Senior JAVA Developer", True),
        ("java", "JavaScript Developer", False),
        ("c", "C++ or C# Developer", False),
        ("c++", "C++/Rust Developer", True),
        (".net", "ASP.NET Developer", True),
        ("ingenieur", "Ingénieur", True),
        ("data  engineer", "Data Engineer", True),
        ("エンジニア", "シニアエンジニア募集", True),
        ("a.*", "Analyst", False),
    ],
)
def test_a_rule_matches_whole_words(word, title, matches):
    listing = ListingFields("1", title)
    assert Rules.parse({"include": {"title": [word]}}).allows(listing) is matches
    assert Rules.parse({"exclude": {"title": [word]}}).allows(listing) is not matches


def test_every_included_field_must_match_and_an_exclusion_wins():
    include = {"title": ["cook", "baker"], "location": ["porto"]}
    rules = Rules.parse({"include": include, "exclude": {"company": ["agency"], "category": ["night"]}})
    assert rules.allows(ListingFields("1", "Baker", location="Porto"))
    assert (
        rules.objection(ListingFields("1", "Baker")) == "The location has none of the included words (porto)."
    )
    assert not rules.allows(ListingFields("1", "Baker", location="Porto", company="An Agency"))
    assert not rules.allows(ListingFields("1", "Baker", location="Porto", category="Night shift"))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"only": {}}, "Rules have the keys"),
        ({"include": ["cook"]}, "maps fields to words"),
        ({"include": {"salary": ["high"]}}, "cannot look at"),
        ({"include": {"title": "cook"}}, "must be a list"),
        ({"exclude": {"title": [" "]}}, "none of them blank"),
    ],
)
def test_faulty_rules_say_what_to_mend(rules, message):
    with pytest.raises(ValueError, match=message):
        Rules.parse(rules)

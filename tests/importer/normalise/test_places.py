import pycountry
import pytest

from importer.normalise.places import (
    AREA_NAMES,
    area_name,
    areas_holding,
    coordinates_of,
    countries_in,
    country_code,
    country_codes,
    read_location,
    region_codes,
)
from importer.normalise.places.gazetteer import countries
from importer.normalise.places.vocabulary import NICKNAMES, nicknamed


def read(text, stated=(), default=None):
    location = read_location(text, stated, default)
    places = (
        " ".join(filter(None, (place.city, place.region or place.country))) for place in location.places
    )
    return "; ".join((*places, *location.areas))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("US, CA, Santa Clara", "Santa Clara US-CA"),
        ("USA.VA.Reston", "Reston US-VA"),
        ("IN-KA-Bangalore", "Bengaluru IN-KA"),
        ("Remote (Dallas, TX)", "Dallas US-TX"),
        ("boise, id", "Boise US-ID"),
        ("Hobart TAS 7000", "Hobart AU-TAS"),
        ("12 Lincoln Street, Worcester, MA 01605", "Worcester US-MA"),
        ("Al. Mickiewicza 3, Kraków", "Kraków PL-12"),
        ("Ft. Wayne, Indiana", "Fort Wayne US-IN"),
        ("Washington D.C.", "Washington US-DC"),
        ("NYC", "New York City US-NY"),
        ("Greater Leipzig Area", "Leipzig DE-SN"),
        ("Acme Rotterdam", "Rotterdam NL-ZH"),
        ("Mobile, AL", "Mobile US-AL"),
        ("Eugene OR", "Eugene US-OR"),
        ("London - On-site", "London GB-ENG"),
        ("Lyon, Rhône, France", "Lyon FR-ARA"),
        ("Leeds, West Yorkshire", "Leeds GB-ENG"),
        ("Monterrey, Distrito Federal, Mexico", "Monterrey MX-NLE"),
        ("Québec, QC", "Québec CA-QC"),
        ("Carson City, Nevada", "Carson City US-NV"),
        ("Singapore", "Singapore SG"),
        ("München", "Munich DE-BY"),
        ("Muenchen", "Munich DE-BY"),
        ("Wien", "Vienna AT-9"),
        ("ＷＡＲＳＺＡＷＡ", "Warsaw PL-14"),
        ("Москва", "Moscow RU-MOW"),
        ("東京都", "Tokyo JP-13"),
    ],
)
def test_a_city(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ontario, CA", "Ontario US-CA"),
        ("Toronto, Ontario, CA", "Toronto CA-ON"),
        ("Calgary, CA", "Calgary CA-AB"),
        ("Savannah, Georgia", "Savannah US-GA"),
        ("Tbilisi, Georgia", "Tbilisi GE"),
        ("Dresden, DE", "Dresden DE-SN"),
        ("Wilmington, DE", "Wilmington US-DE"),
        ("Perth, WA", "Perth AU-WA"),
        ("Paris", "Paris FR-IDF"),
        ("Paris, TX", "Paris US-TX"),
        ("Lebanon, PA, USA", "Lebanon US-PA"),
        ("Lebanon", "LB"),
        ("Springfield", "US"),
        ("Washington", "US"),
        ("Cambridge", ""),
        ("Georgia", ""),
        ("Salem", ""),
        ("Remote, CA", ""),
        ("Nosuchtown, CA", "US-CA"),
        ("Heidelberg, Idaho", "US-ID"),
    ],
)
def test_namesakes(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("London; Berlin", "London GB-ENG; Berlin DE-BE"),
        ("Remote in the US or Canada", "US; CA"),
        ("REMOTE IN US OR CANADA", "US; CA"),
        ("US/CA", "US; CA"),
        ("Leeds, Manchester", "Leeds GB-ENG; Manchester GB-ENG"),
        ("Boston, New York", "Boston US-MA; New York City US-NY"),
        ("Oxford or Cambridge", "Oxford GB-ENG; Cambridge GB-ENG"),
        ("Reno, NV, Boise, ID", "Reno US-NV; Boise US-ID"),
        ("CA, CO, IL", "US-CA; US-CO; US-IL"),
        ("Armenia, Georgia, Turkey", "AM; GE; TR"),
        ("Trinidad & Tobago", "TT"),
        ("US (excluding CA, NY)", "US"),
        ("Oslo; Oslo, Norway", "Oslo NO-03"),
    ],
)
def test_several_places(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Anywhere", "Worldwide"),
        ("Remote - Global", "Worldwide"),
        ("Anywhere in Spain", "ES"),
        ("Latin America", "LATAM"),
        ("USA, EMEA", "US; EMEA"),
        ("UK & Europe", "GB; Europe"),
        ("EMEA - Kenya", "KE"),
        ("Porto, Portugal, Europe", "Porto PT-13"),
    ],
)
def test_areas(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Remote",
        "Home based",
        "N/A",
        "Remote (EST)",
        "Mobile",
        "Field",
        "Remote Sensing Lab",
        "Global Services",
    ],
)
def test_no_place(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    ("text", "default", "expected"),
    [
        ("Cambridge", "GB", "Cambridge GB-ENG"),
        ("Georgia", "US", "US-GA"),
        ("Remote, CA", "CA", "CA"),
        ("Perth", "GB", "Perth GB-SCT"),
        ("Paris", "US", "Paris FR-IDF"),
        ("Cambridge, MA", "GB", "Cambridge US-MA"),
        ("Remote", "GB", ""),
    ],
)
def test_a_default_country_settles_what_is_in_doubt(text, default, expected):
    assert read(text, default=default) == expected


@pytest.mark.parametrize(
    ("text", "stated", "expected"),
    [
        ("Melbourne", ("US",), "Melbourne US-FL"),
        ("Remote", ("DE",), "DE"),
        ("Berlin, Germany", ("US",), "US"),
        ("Chicago; London", ("US",), "Chicago US-IL; London GB-ENG"),
        ("Oslo", ("NO", "SE"), "Oslo NO-03; SE"),
    ],
)
def test_the_feeds_own_country_wins(text, stated, expected):
    assert read(text, stated) == expected


def test_every_country_is_read_by_its_name_and_by_its_codes():
    for country in pycountry.countries:
        assert {country_code(text) for text in (country.name, country.alpha_2, country.alpha_3)} == {
            country.alpha_2
        }
        if country.name != "Georgia":
            assert [place.country for place in read_location(country.name).places] == [country.alpha_2]


def test_what_a_person_types_into_a_filter():
    assert [country_code(text) for text in (" uk", "Deutschland", "Scotland", "Texas", "")] == [
        *("GB", "DE", "GB", None, None)
    ]
    assert country_codes("Korea, Republic of; us, Canada") == ("KR", "US", "CA")
    assert [region_codes(text) for text in ("us-ca", "Bavaria", "US-XX")] == [("US-CA",), ("DE-BY",), ()]
    assert region_codes("WA", ["AU"]) == ("AU-WA",)
    assert coordinates_of("Berlin") == pytest.approx((52.52, 13.41), abs=0.02)
    assert coordinates_of("Springfield") is coordinates_of("Germany") is None
    assert area_name("emea") == "EMEA"
    assert {"Worldwide", "Europe", "EMEA", "DACH"} <= set(areas_holding("DE"))
    assert "LATAM" not in areas_holding("US")


def test_the_tables_name_only_what_the_index_has():
    assert all(nicknamed(key) for key in NICKNAMES)
    assert all(countries_in(area) and countries_in(area) <= set(countries()) for area in AREA_NAMES)

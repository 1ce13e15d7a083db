import pytest
from hypothesis import given
from hypothesis import strategies as st

from importer.listings.models import Listing
from importer.search.actors import index_descriptions
from importer.search.query import first_matches, search
from tests.listings import store

LISTINGS = {
    "cpp": ("C++ Developer", "Müller GmbH", "Zürich", "<p>Modern C++17 and Python/Django.</p>"),
    "csharp": ("C#/.NET Engineer", "Acme", "New York, NY", "<p>ASP.NET, R&amp;D, full-stack.</p>"),
    "c": ("Embedded C Engineer", "York Data", "Łódź", "<p>A safety net. See example.net or our network.</p>"),
    "node": ("Senior Data Engineer", "Acme", "Portland, OR", '<a href="https://x.example">Node.js</a> in IT'),
    "graph": ("Engineer, Data", None, None, "<ul><li>Each node</li><li>Python</li></ul>"),
}


@pytest.fixture
def listings(db):
    for key, (title, company, location, description) in LISTINGS.items():
        store(title, key=key, company=company, location=location, description=description)
    index_descriptions()
    return Listing.objects.order_by("pk")


def keys(listings):
    return " ".join(listings.values_list("source_id", flat=True))


EXPECTED = {
    "C++": "cpp",
    "c++17": "cpp",
    "c#": "csharp",
    "C": "c",
    ".NET": "csharp",
    "asp.net": "csharp",
    "Node.js": "node",
    "nodejs": "node",
    "node": "node graph",
    "django": "cpp",
    "R&D": "csharp",
    "IT": "node",
    "MULLER zurich": "cpp",
    "Zu\u0308rich": "cpp",
    "lodz": "c",
    "developers": "cpp",
    '"full stack"': "csharp",
    "data engineer": "c node graph",
    '"data engineer"': "node",
    "“data engineer”": "node",
    '"data engineer': "node",
    '"engineer acme"': "",
    "engineer python": "graph",
    "engineer -python": "csharp c node",
    'data -"data engineer"': "c graph",
    "-engineer": "cpp",
    "-c++ -acme": "c graph",
    "c++ OR c#": "cpp csharp",
    "python developer OR senior": "cpp",
    "Portland, OR": "node",
    "href": "",
    "amp": "",
    "company:acme": "",
    "&|!():*'\\": "",
    " ": "cpp csharp c node graph",
}


def test_a_search_finds_what_it_says(listings):
    assert {text: keys(search(listings, text)) for text in EXPECTED} == EXPECTED


def test_a_field_filter_looks_in_that_field_alone(listings):
    def found(text="", **fields):
        return keys(listings.filter(pk__in=first_matches(listings, 10, text, **fields).ids))

    assert found(location="york") == "csharp"
    assert found(company="york") == "c"
    assert found(company="muller", location="ZÜRICH") == "cpp"
    assert found("senior", company="acme") == "node"
    assert found("senior", company="?") == ""


def test_any_text_is_a_valid_search(listings):
    @given(st.text(st.characters() | st.sampled_from("\0\ud800 -\"'\\:&|!()<>%OR"), max_size=30))
    def check(text):
        assert search(listings, text).count() <= len(LISTINGS)
        assert first_matches(listings, 1, "engineer", company=text).is_complete

    check()

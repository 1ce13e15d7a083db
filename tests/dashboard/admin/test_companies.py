import re
from html import unescape

from dashboard.admin.sections.listings import companies
from importer.listings.models import Listing
from tests.dashboard.admin.records import MARKUP
from tests.importer.enrich.market import groups, post, visible

LIST = "/admin/enrich/company/"


def test_a_company_shows_its_spellings_and_is_blocked_and_unblocked(operator):
    post("a", company="Acme, Inc.")
    post("b", company="ACME")
    post("b", "2", company="Globex")
    assert "Globex" not in operator.read(LIST, q="acme gmbh")
    assert all(text in operator.read(f"{LIST}acme/change/") for text in ("ACME", "2 open listings"))
    assert operator.act("block_company", "ACME") == "Blocked ACME, and withdrew 2 listings."
    assert visible() == ["b/2"]
    assert [each.key for each in operator.get(LIST, {"state": "blocked"}).context["cl"].result_list] == [
        "acme"
    ]
    assert operator.act("unblock_company", "Acme") == "Unblocked Acme, and brought back 2 listings."
    assert groups() == {"a/1": ["b/1"]}


def test_a_company_is_blocked_by_name_and_merged_with_another(operator):
    post("a")
    post("b", company="Road Runner")
    assert operator.post(f"{LIST}add/", {"name": "Société Müller"}, follow=True).context["record"].blocked_at
    assert "Did you mean" in operator.post(f"{LIST}acme/merge/", {"name": "Road Runer"}).text
    operator.post(f"{LIST}acme/merge/", {"name": "Road Runner"}, follow=True)
    assert groups() == {"a/1": ["b/1"]}
    assert operator.act("unmerge_company", "Road Runner") == "Road Runner is its own company again."
    assert groups() == {}


def test_any_name_stays_text_and_its_link_finds_its_listings(operator, monkeypatch):
    monkeypatch.setattr(companies, "LISTINGS_SHOWN", 0)
    post("a")
    Listing.objects.update(company=f'Acme "A\\B" {MARKUP}')
    page = operator.read(f"{LIST}acme/change/")
    assert MARKUP not in page + operator.read(LIST)
    (link,) = re.findall(r'href="([^"]+\?where=[^"]+)"', page)
    assert operator.get(unescape(link)).context["cl"].total == "1"


def test_an_unknown_company_leads_back_to_the_list(operator):
    for key in ("nobody", "%00"):
        assert operator.get(f"{LIST}{key}/change/").url == LIST

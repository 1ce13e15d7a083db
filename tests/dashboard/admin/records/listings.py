"""Listings, as the feeds of `sources` supplied them, with groups, companies and rules."""

from importer.enrich import rules
from importer.enrich.companies import operations
from importer.enrich.groups import decisions
from importer.enrich.models import Company, Rule
from importer.listings.models import Listing
from tests.dashboard.admin.records.markup import MARKUP
from tests.importer.enrich.market import post


def furnish(server, batch):
    Listing.objects.update(company=MARKUP, location=MARKUP)  # As a feed that escapes its markup twice gives.
    *_, last = (post(feed, batch, title=f"Chef {batch}x") for feed in ("north", "south", "west"))
    decisions.split(last.pk)
    for company in ("Globex", "Initech"):
        post("north", f"{company} {batch}", company=f"{company} {batch}x")
    post("south", f"trial {batch}", company="Trial")  # The name that the browser's crawler types.
    operations.merge(f"Globex {batch}x", [f"Initech {batch}x"])
    operations.set_blocked(f"Globex {batch}x", True, by=MARKUP)
    rules.save(Rule(name=f"stale {batch}", effect="drop", where="age:>9000d"))


def pages():
    return ["/admin/enrich/why/?q=untitled"]


def forms():
    return [
        "/admin/enrich/company/add/",
        "/admin/enrich/rule/add/",
        *(f"/admin/enrich/company/{company.pk}/merge/" for company in Company.objects.all()[:1]),
        *(f"/admin/enrich/rule/{rule.pk}/edit/" for rule in Rule.objects.all()[:1]),
        *(
            f"/admin/feeds/listing/{each.pk}/{form}/"
            for each in Listing.objects.all()[:1]
            for form in ("correct", "join")
        ),
    ]

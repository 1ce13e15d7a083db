"""What a listing's page says of publishing it."""

from django import template

from importer.listings.models import Listing
from importer.publish import jobposting

register = template.Library()
register.filter("google_lacks", jobposting.lacks)


@register.filter
def json_ld(listing: Listing) -> str:
    return jobposting.as_script(jobposting.job_posting(listing.as_json()), indent=2)

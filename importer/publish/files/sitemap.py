"""The Sitemaps protocol 0.9: the pages that the channel's listings have on your own site."""

from importer.publish.files import xmltext
from importer.publish.files.layout import Layout, Masthead, Record
from importer.publish.files.xmltext import elements, iso_8601

MOST_ADDRESSES = 50_000

_NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'


def _item(record: Record) -> str:
    return (
        f"<url>{elements([('loc', record['pageUrl']), ('lastmod', iso_8601(record['updatedAt']))])}</url>\n"
    )


LAYOUT = Layout(
    "application/xml; charset=utf-8",
    lambda masthead: f"{xmltext.DECLARATION}<urlset {_NAMESPACE}>\n",
    _item,
    "</urlset>\n",
    fields=("updatedAt",),
    encode=xmltext.encode,
)


def index_of(parts: int) -> Layout:
    """A file with no listing of its own, which names the parts."""

    def head(masthead: Masthead) -> str:
        addresses = (masthead.address_of(f"sitemap-{number}.xml") for number in range(1, parts + 1))
        entries = "".join(f"<sitemap>{elements([('loc', address)])}</sitemap>\n" for address in addresses)
        return f"{xmltext.DECLARATION}<sitemapindex {_NAMESPACE}>\n{entries}"

    return Layout(LAYOUT.content_type, head, _item, "</sitemapindex>\n")

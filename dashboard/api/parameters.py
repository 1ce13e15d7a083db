"""What the routes accept in the query string."""

from typing import TYPE_CHECKING

from pydantic import Field

from importer.feeds.models import ImportStatus
from importer.search.filters import PUBLIC_STATUSES, Filters, Name, Parameters, any_of, one_of

if TYPE_CHECKING:
    ImportState = str
    PublicStatus = str
else:
    ImportState, PublicStatus = one_of(ImportStatus.values), one_of(PUBLIC_STATUSES)


class Paging(Parameters):
    page: int = Field(1, ge=1)
    limit: int = Field(20, ge=1, le=100)

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.limit


class InChannel(Parameters):
    channel: Name = Field("", description="Only this channel's listings, with its links and attribution.")


class FacetFilters(Filters, InChannel):
    status: list[PublicStatus] = any_of(default=["active"])


class ListingFilters(FacetFilters, Paging):
    pass


class ImportFilters(Paging):
    source: Name = ""
    status: ImportState | None = None


class ChangesWanted(Parameters):
    cursor: int = Field(0, ge=0, lt=2**63, description="From the last answer. Leave it out to start.")
    limit: int = Field(100, ge=1, le=100)

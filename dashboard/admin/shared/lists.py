"""Lists that cost about the same however large their table is."""

import json
from functools import cached_property
from typing import Any

from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ORDER_VAR, PAGE_VAR
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.views import ChangeList

LAST_PAGE = 1_000
MOST_COUNTED = 10_000


class PagedList(ChangeList):
    """Reads one row more than it shows, to learn whether there is a next page without counting the table."""

    def get_results(self, request: HttpRequest) -> None:
        if not 1 <= self.page_num <= LAST_PAGE:
            raise IncorrectLookupParameters
        start = (self.page_num - 1) * self.list_per_page
        rows = self.read_rows(start, start + self.list_per_page + 1)
        self.result_list = rows[: self.list_per_page]
        self.result_count = self.full_result_count = len(self.result_list)
        self.first_row, self.last_row = start + 1, start + self.result_count
        self.is_last_page = len(rows) <= self.list_per_page
        self.previous_url = self.get_query_string({PAGE_VAR: self.page_num - 1}) if start else None
        has_next = not self.is_last_page and self.page_num < LAST_PAGE
        self.next_url = self.get_query_string({PAGE_VAR: self.page_num + 1}) if has_next else None

    def read_rows(self, start: int, stop: int) -> list[Any]:
        return list(self.model_admin.rows(self, start, stop))

    @property
    def is_narrowed(self) -> bool:
        return any(self.params.values()) or self.page_num > 1

    @cached_property
    def total(self) -> str:
        """How many records match, in words that say so when the number is not exact."""
        if self.is_last_page and (self.result_count or self.page_num == 1):
            return f"{self.last_row:,}"
        return str(self.model_admin.total_in_words(self))

    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        if self.sortable_by:
            return list(super().get_ordering(request, queryset))
        self.params.pop(ORDER_VAR, None)
        # Django would add the primary key, and then no index would give the order.
        return list(self.model_admin.ordering)


def bounded_total(records: QuerySet[Any], *, may_estimate: bool) -> str:
    """Exact while counting is quick. PostgreSQL's estimate is good for a whole list, but not for a search."""
    count = records.order_by().values("pk")[: MOST_COUNTED + 1].count()
    if count <= MOST_COUNTED:
        return f"{count:,}"
    if may_estimate and (estimate := estimated_count(records)) > MOST_COUNTED:
        return f"about {round(estimate, -3):,}"
    return f"over {MOST_COUNTED:,}"


def estimated_count(records: QuerySet[Any]) -> int:
    """The number of rows that the query planner expects, which costs no reading."""
    plan = json.loads(records.order_by().values("pk").explain(format="json"))
    return int(plan[0]["Plan"]["Plan Rows"])

"""From a condition to an answer, in bounded time: pages, totals and facets."""

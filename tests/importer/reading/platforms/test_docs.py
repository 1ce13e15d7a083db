from importer.reading.platforms import registry
from tests.importer.reading.platforms import table


def test_the_table_in_the_docs_is_made_from_the_declarations():
    page = table.PAGE.read_text("utf-8")
    assert page == table.renewed(page), f"Run: python -m {table.__name__}"
    assert all(f"| `{name}` |" in page for name in registry.NAMES)

"""The ids that the word indexes give for a query. It is a function so that it can steer the planner."""

from django.db import migrations

# A scan of the table, or a bitmap too large for work_mem, would read documents by the thousand.
# A listing that changed after the cursor has an old document or none, so its own heading counts too.
CANDIDATES = """
    CREATE FUNCTION search_candidates(query tsquery, indexed_to bigint) RETURNS varchar[]
    LANGUAGE plpgsql STABLE SET enable_seqscan = off SET work_mem = '64MB' SET jit = off
    SET max_parallel_workers_per_gather = 0 SET plan_cache_mode = force_custom_plan AS $$ BEGIN
        RETURN ARRAY(
            SELECT id FROM search_document WHERE words @@ query
            UNION ALL
            SELECT id FROM feeds_listing
            WHERE sequence > indexed_to AND search_heading(title, company, location) @@ query);
    END $$"""


class Migration(migrations.Migration):
    dependencies = [("search", "0002_words")]
    operations = [migrations.RunSQL([CANDIDATES], "DROP FUNCTION search_candidates")]

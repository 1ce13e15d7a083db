"""The indexes that find a few listings among many by place, yearly pay, workplace and seniority."""

from django.db import migrations

# One index serves countries, regions, areas and a radius, for about three entries a listing. A radius is
# asked for as the one-degree squares that it touches. The cost makes the planner prefer the index to a call.
PLACE_KEYS = """
    CREATE FUNCTION search_place_keys(places jsonb, areas text[]) RETURNS text[]
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 AS $$
    DECLARE
        keys text[] := areas;
        place jsonb;
    BEGIN
        FOR n IN 0 .. jsonb_array_length(places) - 1 LOOP
            place := places -> n;
            keys := keys || ARRAY[place ->> 'country', place ->> 'region',
                floor((place ->> 'latitude')::float8)::int || ','
                    || mod(floor((place ->> 'longitude')::float8)::int + 360, 360)];
        END LOOP;
        RETURN array_remove(keys, NULL);
    END $$"""
FORWARDS = (
    PLACE_KEYS,
    "CREATE INDEX listing_places ON feeds_listing USING gin (search_place_keys(places, areas))",
    """CREATE INDEX listing_yearly_pay
    ON feeds_listing (salary_currency, coalesce(salary_yearly_max, salary_yearly_min))
    WHERE coalesce(salary_yearly_max, salary_yearly_min) IS NOT NULL""",
    """CREATE INDEX listing_work ON feeds_listing (workplace, seniority, job_type)
    WHERE workplace IS NOT NULL OR seniority IS NOT NULL""",
)
BACKWARDS = ("DROP FUNCTION search_place_keys CASCADE", "DROP INDEX listing_yearly_pay, listing_work")


class Migration(migrations.Migration):
    dependencies = [("search", "0003_candidates"), ("feeds", "0004_copies_keep_their_text")]
    operations = [migrations.RunSQL(FORWARDS, BACKWARDS)]

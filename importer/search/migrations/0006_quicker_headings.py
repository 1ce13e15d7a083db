"""The same words for less work, so nothing is indexed again. An import works out each new listing's heading."""

from django.db import migrations

FORWARDS = (
    # Most fields have nothing to respell. This function is inlined, so for those no other is called.
    """
    CREATE FUNCTION search_field_words(text) RETURNS tsvector LANGUAGE sql STABLE PARALLEL SAFE
    RETURN CASE WHEN octet_length($1) < 1000 AND $1 !~ '[^A-Za-z ,]|[Jj][Ss]'
        THEN to_tsvector('search_config', $1) ELSE search_words($1) END""",
    """
    CREATE OR REPLACE FUNCTION search_heading(title text, company text, location text) RETURNS tsvector
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 SET search_path FROM CURRENT AS $$
    DECLARE
        of_company tsvector := search_field_words(company);
        of_location tsvector := search_field_words(location);
    BEGIN
        RETURN setweight(search_field_words(title) || '|:1' || of_company || '|:1' || of_location || '|:1', 'A')
            || search_label('company', of_company) || search_label('location', of_location);
    END $$""",
)
BACKWARDS = (FORWARDS[1].replace("search_field_words", "search_words"), "DROP FUNCTION search_field_words")


class Migration(migrations.Migration):
    dependencies = [("search", "0005_quicker_words")]
    operations = [migrations.RunSQL(FORWARDS, BACKWARDS)]

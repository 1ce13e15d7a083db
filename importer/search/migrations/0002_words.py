"""How text becomes words. Listings and searches go through the same functions."""

from django.db import migrations

FORWARDS = (
    "CREATE EXTENSION IF NOT EXISTS unaccent",
    # English endings are dropped, but no stop words: "IT" and "US" mean something in a listing.
    "CREATE TEXT SEARCH DICTIONARY search_stem (TEMPLATE = snowball, LANGUAGE = english)",
    "CREATE TEXT SEARCH CONFIGURATION search_config (COPY = simple)",
    "ALTER TEXT SEARCH CONFIGURATION search_config ALTER MAPPING FOR asciiword WITH search_stem",
    # The stock parser reduces C++ and C# to "c", and takes "Python/Django" for one path. So the
    # names are spelt out, and then all punctuation goes. STABLE, as unaccent is, lets these be inlined.
    r"""
    CREATE FUNCTION search_plain(text) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
    RETURN regexp_replace(regexp_replace(regexp_replace(regexp_replace(
        replace(lower(unaccent('unaccent', coalesce($1, ''))), 'c++', 'cplusplus '),
        '\m([cf])[#♯]', '\1sharp ', 'g'),
        '(^|\W|\masp|\mado|\mvb)\.net(?![a-z])', '\1 dotnet ', 'g'),
        'js\M', ' js', 'g'),
        '[!-/:-@[-`{-~]+', ' ', 'g')""",
    """
    CREATE FUNCTION search_words(text) RETURNS tsvector LANGUAGE sql STABLE PARALLEL SAFE
    RETURN to_tsvector('search_config', search_plain(left($1, 100000)))""",
    """
    CREATE FUNCTION search_phrase(text) RETURNS tsquery LANGUAGE sql STABLE PARALLEL SAFE
    RETURN phraseto_tsquery('search_config', search_plain($1))""",
    # The words again, as "company:acme", so that the index alone answers a filter on one field.
    """
    CREATE FUNCTION search_label(text, tsvector) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN replace(' '::text || strip($2)::text, $$ '$$, $$ '$$ || $1 || ':')::tsvector""",
    # The bars keep a phrase within one field. The weight tells these words from the description's.
    """
    CREATE FUNCTION search_heading(title text, company text, location text) RETURNS tsvector
    LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 SET search_path FROM CURRENT AS $$
    DECLARE
        of_company tsvector := search_words(company);
        of_location tsvector := search_words(location);
    BEGIN
        RETURN setweight(search_words(title) || '|:1' || of_company || '|:1' || of_location || '|:1', 'A')
            || search_label('company', of_company) || search_label('location', of_location);
    END $$""",
    r"""
    CREATE FUNCTION search_description(text) RETURNS tsvector LANGUAGE sql STABLE PARALLEL SAFE
    RETURN search_words(regexp_replace($1, '<[^>]*>|&\w+;', ' ', 'g'))""",
    "CREATE INDEX listing_heading ON feeds_listing USING gin (search_heading(title, company, location))",
    # Words hardly compress, and each phrase search would pay to expand them.
    "ALTER TABLE search_document ALTER words SET STORAGE EXTERNAL",
)
BACKWARDS = (
    "DROP FUNCTION search_heading, search_label CASCADE",
    "DROP TEXT SEARCH DICTIONARY search_stem CASCADE",
    "DROP FUNCTION search_plain CASCADE",
)


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial"), ("feeds", "0002_tables")]
    operations = [migrations.RunSQL(FORWARDS, BACKWARDS)]

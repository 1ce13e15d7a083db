"""How text becomes words. Listings and searches go through the same functions."""

from django.db import migrations

FORWARDS = (
    "CREATE EXTENSION IF NOT EXISTS unaccent",
    # English endings are dropped, but no stop words: "IT" and "US" mean something in a listing.
    "CREATE TEXT SEARCH DICTIONARY search_stem (TEMPLATE = snowball, LANGUAGE = english)",
    "CREATE TEXT SEARCH CONFIGURATION search_config (COPY = simple)",
    "ALTER TEXT SEARCH CONFIGURATION search_config ALTER MAPPING FOR asciiword WITH search_stem",
    # The stock parser reduces C++ and C# to "c", and takes "Python/Django" for one path. So the
    # names are spelt out, and then all punctuation goes.
    r"""
    CREATE FUNCTION search_plain(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN regexp_replace(regexp_replace(regexp_replace(regexp_replace(
        replace(lower(unaccent('unaccent', coalesce($1, ''))), 'c++', 'cplusplus '),
        '\m([cf])[#♯]', '\1sharp ', 'g'),
        '(^|\W|\masp|\mado|\mvb)\.net(?![a-z])', '\1 dotnet ', 'g'),
        'js\M', ' js', 'g'),
        '[!-/:-@[-`{-~]+', ' ', 'g')""",
    """
    CREATE FUNCTION search_words(text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN to_tsvector('search_config', search_plain(left($1, 100000)))""",
    """
    CREATE FUNCTION search_phrase(text) RETURNS tsquery LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN phraseto_tsquery('search_config', search_plain($1))""",
    # The bars keep a phrase within one field. The weight tells these words from the description's.
    """
    CREATE FUNCTION search_heading(text, text, text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN setweight(search_words($1) || '|:1' || search_words($2) || '|:1' || search_words($3) || '|:1', 'A')""",
    r"""
    CREATE FUNCTION search_description(text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN search_words(regexp_replace($1, '<[^>]*>|&\w+;', ' ', 'g'))""",
    "CREATE INDEX listing_heading ON feeds_listing USING gin (search_heading(title, company, location))",
)
BACKWARDS = (
    "DROP TEXT SEARCH DICTIONARY search_stem CASCADE",
    "DROP FUNCTION search_plain CASCADE",
)


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial"), ("feeds", "0002_tables")]
    operations = [migrations.RunSQL(FORWARDS, BACKWARDS)]

"""The same words for less work, so nothing is indexed again. Each step is skipped where it can change nothing."""

from django.db import migrations

FORWARDS = (
    r"""
    CREATE OR REPLACE FUNCTION search_plain(text) RETURNS text
    LANGUAGE plpgsql STABLE PARALLEL SAFE COST 200 AS $$
    DECLARE
        plain text := coalesce($1, '');
    BEGIN
        IF octet_length(plain) <> length(plain) THEN
            plain := unaccent('unaccent', plain);
        END IF;
        plain := replace(lower(plain), 'c++', 'cplusplus ');
        IF strpos(plain, '#') > 0 OR strpos(plain, '♯') > 0 THEN
            plain := regexp_replace(plain, '\m([cf])[#♯]', '\1sharp ', 'g');
        END IF;
        IF strpos(plain, '.net') > 0 THEN
            plain := regexp_replace(plain, '(^|\W|\masp|\mado|\mvb)\.net(?![a-z])', '\1 dotnet ', 'g');
        END IF;
        IF strpos(plain, 'js') > 0 THEN
            plain := regexp_replace(plain, 'js\M', ' js', 'g');
        END IF;
        RETURN regexp_replace(plain, '[!-/:-@[-`{-~]+', ' ', 'g');
    END $$""",
    """
    CREATE OR REPLACE FUNCTION search_words(text) RETURNS tsvector
    LANGUAGE plpgsql STABLE PARALLEL SAFE COST 500 AS $$ BEGIN
        RETURN to_tsvector(
            'search_config', search_plain(CASE WHEN octet_length($1) > 100000 THEN left($1, 100000) ELSE $1 END));
    END $$""",
    # A run of tags is replaced at once.
    r"""
    CREATE OR REPLACE FUNCTION search_description(text) RETURNS tsvector LANGUAGE sql STABLE PARALLEL SAFE
    RETURN search_words(regexp_replace($1, '(?:<[^>]*>)+|&\w+;', ' ', 'g'))""",
)


class Migration(migrations.Migration):
    dependencies = [("search", "0004_places_and_pay")]
    operations = [migrations.RunSQL(FORWARDS, migrations.RunSQL.noop)]

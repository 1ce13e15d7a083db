"""Lists of feeds as people save them."""

from io import BytesIO
from pathlib import Path

import pytest

from importer.manifest.errors import Mistake
from importer.manifest.files import read_manifest

A, B = "https://a.example/feed?x=1&y=2,3", "https://b.example/jobs"
BOMB = "x-0: &n0 [a]\n" + "".join(f"x-{n}: &n{n} [{f'*n{n - 1}, ' * 9}]\n" for n in range(1, 12))


def addresses(content):
    file = BytesIO(content if isinstance(content, bytes) else content.encode())
    return [entry.settings["url"] for entry in read_manifest(file, Path()).sections["feeds"]]


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}",
        f"\ufeff# Ours\r\n\r\n  {A}  # the first\r\n{B}\xa0\r\n",
        f"{A}\r\n{B}\r\n".encode("utf-16"),
        f'URL;;\n"{A}";;\n;;\n{B};;\n',
        f"- {A}\n- b.example/jobs\n",
        f"1. <{A}>\n2. {B}",
        f"{A}, {B}",
        f"```\r\n{A}\r\n{B}\r\n```\r\n",
        f"```yaml\nfeeds:\n- {A}\n- {B}\n```",
        f'Our partners\n\nFeed,URL,Note\n"Acme, Inc.","{A}",\n,,\nGlobex,{B},new\n',
        f"Company\tCareers URL\nAcme\t{A}\nGlobex\t{B}",
        f"sep=,\nURL\n{A}\n{B}",
        f"{A}\nURL\n{B}",
        f"feeds:\r\n- {A}\r\n- url: {B}\r\n",
        f"x-shared: &shared\n  url: {B}\nfeeds:\n  - url: {A}\n  - <<: *shared\n",
        f'{{"feeds": [{{"url": "{A}"}}, "{B}"]}}',
        f'\n<?xml version="1.0"?><opml><body><outline text="Folder"><outline xmlUrl="{A}"/></outline>'
        f'<outline xmlurl=" {B} " htmlUrl="https://b.example"/></body></opml>',
    ],
)
def test_every_way_of_writing_a_list_gives_the_same_addresses(content):
    assert addresses(content) == [A, B]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", "lists no address"),
        (f"{A}\nroles.xml", "line 2: The address must start with http"),
        (f"{A}&key=***", "Write the key"),
        (f"{B} Bäcker".encode("cp1252"), "UTF-8"),
        (f'<opml><body><outline xmlUrl="{B}"/>', "cut short"),
        (f"Name,URL\nAcme,{A}", "line 2: The row does not fit"),
        ("<rss/>", "not OPML"),
        ("feeds:\n", "must be a list"),
        (f"feeds:\n  - url: {A}\n    url: {B}", 'line 3: "url" is given twice'),
        (f"feeds:\n\t- url: {A}", "line 2: .*TAB"),
        ("feeds:\n  - headers:\n      X-Key: ***", "in quotes"),
        ("feeds: &a [*a]", "nested too deeply"),
        pytest.param(BOMB, "limit of 500,000 values", id="aliases"),
        pytest.param(" " * 5_000_001, "limit of 5 MB", id="size"),
    ],
)
def test_a_mistake_names_its_cause(content, told):
    with pytest.raises(Mistake, match=told):
        addresses(content)

from tests.harness import Jobmill
from tests.publisher import items, rss


def test_a_backup_restores_whole_and_never_over_data_unless_forced(fresh_install, tmp_path):
    (tmp_path / "feed.xml").write_text(rss(items(1, 2)))
    # Both find an empty home.
    first_commands = [fresh_install.start("import_feed", "feed.xml"), fresh_install.start("feeds", "list")]
    assert [command.wait(120) for command in first_commands] == [0, 0]
    fresh_install.run("feeds", "remove", "higheredjobs")
    listings = fresh_install.run("export_listings").stdout
    fresh_install.run("backup", "jobmill.dump")
    backup = tmp_path / "jobmill.dump"
    assert backup.stat().st_mode & 0o077 == 0

    assert "--force" in fresh_install.run("restore", backup, check=False).stderr
    (tmp_path / "cut.dump").write_bytes(backup.read_bytes()[:-2000])
    assert "Nothing changed" in fresh_install.run("restore", "cut.dump", "--force", check=False).stderr
    assert fresh_install.run("export_listings").stdout == listings

    long_home = str(tmp_path / ("a long name, " * 10))
    with Jobmill(tmp_path, JOBMILL_HOME=long_home) as elsewhere:
        try:
            assert elsewhere.run("export_listings").stdout == ""
            elsewhere.run("restore", backup)
            assert elsewhere.run("export_listings").stdout == listings
            assert "higheredjobs" not in elsewhere.run("feeds", "list").stdout
        finally:
            elsewhere.run("down")
    assert len(listings.splitlines()) == 2

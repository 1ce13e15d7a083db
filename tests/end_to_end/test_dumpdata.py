from tests.feedserver import FeedServer, Reply
from tests.harness import Jobmill
from tests.publisher import item, items, rss


def test_a_dump_loads_into_an_empty_home_where_imports_carry_on(fresh_install, tmp_path):
    private = {"JOBMILL_ALLOW_PRIVATE_FEEDS": "true"}
    with FeedServer() as server, Jobmill(tmp_path, JOBMILL_HOME=str(tmp_path / "other"), **private) as other:
        server.serve(
            "/feed", Reply(rss([item(1, description="<p>Bake</p>"), item(2)]), headers={"ETag": '"a"'})
        )
        fresh_install.run("import_feed", server.url("/feed"), "--name", "bakery", **private)
        fresh_install.run("feeds", "remove", "higheredjobs")
        fresh_install.run("dumpdata", "--output", "all.json")
        try:
            other.run("loaddata", "all.json")
            assert other.json("feeds", "list") == fresh_install.json("feeds", "list")
            assert other.run("export_listings").stdout == fresh_install.run("export_listings").stdout

            server.serve("/feed", Reply(rss(items(1, 2, 3))))
            (log,) = other.json("import_feed", "bakery")
            assert (log["newJobs"], log["updatedJobs"], log["unchangedJobs"]) == (1, 1, 1)
        finally:
            other.run("down")

import pytest

from config.local import programs


@pytest.fixture
def downloads(monkeypatch):
    asked = []

    def download(prefix, cache, packages):
        prefix.mkdir()
        asked.extend(package.split()[0] for package in packages)

    monkeypatch.setattr(programs, "_download", download)
    return asked


def test_mongodb_is_downloaded_only_when_it_is_run(downloads, tmp_path):
    for program in ("initdb", "postgres", "redis-server"):
        programs.installed_programs(tmp_path, program)
    assert downloads == ["postgresql", "redis-server"]
    programs.installed_programs(tmp_path, "mongod")
    assert downloads == ["postgresql", "redis-server", "mongodb"]


def test_the_cache_of_an_earlier_release_serves(downloads, tmp_path):
    (tmp_path / programs.FOLDER).mkdir()
    (tmp_path / programs.FOLDER / ".complete").touch()
    folders = {programs.installed_programs(tmp_path, program) for program in ("postgres", "mongod")}
    assert (folders, downloads) == ({tmp_path / programs.FOLDER / "bin"}, [])

import os
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured

from config import env


@pytest.fixture(autouse=True)
def environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ, clear=True):
        yield


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_env_file_is_read_as_editors_save_it(tmp_path, start, end):
    lines = ["THREADS=4", "# A comment", 'NAME="é ${x}"', "SET_OUTSIDE=file"]
    (tmp_path / ".env").write_bytes((start + end.join(lines)).encode())
    os.environ["SET_OUTSIDE"] = "outside"

    env.load_env_file()

    assert (env.number("THREADS", 8), env.text("NAME"), env.text("SET_OUTSIDE")) == (4, "é ${x}", "outside")


def test_a_secret_comes_from_a_file_without_its_line_break(tmp_path):
    (tmp_path / "key").write_text("s3cret\n")
    os.environ["KEY_FILE"] = "key"
    assert env.text("KEY") == "s3cret"


@pytest.mark.parametrize("value", ["nan", "-1", "1,5", "11"])
def test_a_number_out_of_range_is_refused_by_name(value):
    os.environ["WAIT"] = value
    with pytest.raises(ImproperlyConfigured, match="WAIT"):
        env.number("WAIT", 1.0, most=10)

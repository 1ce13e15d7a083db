"""A board's public address is typed into the form, and its feed is read over TLS from a local stand-in."""

import shutil
import socket
import ssl
import subprocess
from urllib.parse import urlsplit

import pytest

from importer.feeds.models import Feed, ImportLog
from importer.listings.models import Listing
from tests.dashboard.admin.conftest import form_values
from tests.feedserver import FeedServer
from tests.harness import ROOT, work_off

ADD = "/admin/feeds/feed/add/"
# What is typed, where the platform serves that board's feed, and a made-up answer.
BOARDS = [
    ("job-boards.greenhouse.io/osprey", "boards-api.greenhouse.io/v1/boards/osprey/jobs", "greenhouse.json"),
    ("jobs.lever.co/osprey", "api.lever.co/v0/postings/osprey", "lever.json"),
    ("jobs.ashbyhq.com/osprey", "api.ashbyhq.com/posting-api/job-board/osprey", "ashby.json"),
    ("apply.workable.com/osprey", "apply.workable.com/api/v1/widget/accounts/osprey", "workable.json"),
    ("osprey.recruitee.com", "osprey.recruitee.com/api/offers/", "recruitee.json"),
    (
        "careers.smartrecruiters.com/Osprey",
        "api.smartrecruiters.com/v1/companies/Osprey/postings",
        "smartrecruiters.json",
    ),
    ("osprey.jobs.personio.de", "osprey.jobs.personio.de/xml", "personio.xml"),
    ("osprey.teamtailor.com", "osprey.teamtailor.com/jobs.rss", "teamtailor.xml"),
]

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    hosts = ",".join(f"DNS:{feed.partition('/')[0]}" for _, feed, _ in BOARDS)
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "both.pem"]
    subject = ["-subj", "/CN=stand-in", "-addext", f"subjectAltName={hosts}"]
    subprocess.run(["openssl", "req", "-x509", *key, *subject, "-out", "both.pem"], cwd=folder, check=True)
    return folder / "both.pem"


@pytest.fixture
def stand_in(certificate, monkeypatch):
    """Every host's name leads to this server, so that no request can leave the machine."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    look_up = socket.getaddrinfo
    with FeedServer(context) as server:

        def to_loopback(host, port, *rest, **options):
            return look_up("127.0.0.1", server.port if port in (80, 443) else port, *rest, **options)

        monkeypatch.setattr(socket, "getaddrinfo", to_loopback)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "*")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        yield server


@pytest.mark.parametrize(("typed", "feed", "answer"), BOARDS, ids=[answer for *_, answer in BOARDS])
def test_a_board_is_previewed_saved_and_imported(operator, stand_in, typed, feed, answer):
    served = urlsplit(f"https://{feed}")
    stand_in.serve(served.path, next((ROOT / "tests/importer/reading").rglob(answer)).read_bytes())
    previewed = operator.post(ADD, operator.form(ADD) | {"url": typed})
    operator.post(ADD, form_values(previewed.text) | {"save": ""})
    work_off()

    assert (stand_in.requests[0].headers["Host"], stand_in.requests[0].path) == (served.netloc, served.path)
    assert "osprey" in Feed.objects.get().name
    assert ImportLog.objects.get().status == "success"
    titles = sorted(listing.title for listing in previewed.context["preview"].listings)
    assert titles
    assert sorted(Listing.objects.values_list("title", flat=True)) == titles


def test_a_certificate_for_another_host_is_refused_and_the_key_is_not_sent(operator, stand_in):
    html = operator.post(ADD, {"url": "https://feeds.example/jobs", "headers": "X-Key: s3cret"}).text
    assert "The feed cannot be read" in html
    assert "certificate" in html
    assert stand_in.requests == []

import pytest

from importer.normalise.prose import Prose
from importer.normalise.workplace import (
    workplace_in_description,
    workplace_in_location,
    workplace_in_title,
    workplace_named,
)
from importer.reading.text.description import text_to_html


@pytest.mark.parametrize(
    ("value", "workplace"),
    [
        ("OnSite", "onsite"),
        ("on-site", "onsite"),
        ("FULLY_REMOTE", "remote"),
        ("TELECOMMUTE", "remote"),
        ("Hybrid remote", "hybrid"),
        ("Partially Remote", "hybrid"),
        ("Télétravail partiel", "hybrid"),
        ("unspecified", None),
        ("false", None),
    ],
)
def test_a_field_of_its_own(value, workplace):
    assert workplace_named(value) == workplace


@pytest.mark.parametrize(
    ("location", "workplace"),
    [
        ("Remote-US", "remote"),
        ("Leeds office (or remote)", "remote"),
        ("Anywhere", "remote"),
        ("Lyon (Hybride)", "hybrid"),
        ("Hybrid remote in Tulsa, OK", "hybrid"),
        ("Oslo | On-site", "onsite"),
        ("Oslo", None),
        ("Oslo office", None),
        ("Hybrid/Remote", None),
        ("Tulsa (not remote)", None),
        ("Remote Sensing Lab", None),
        ("Home Office, Croydon", None),
    ],
)
def test_a_location(location, workplace):
    assert workplace_in_location(location) == workplace


@pytest.mark.parametrize(
    ("title", "workplace"),
    [
        ("Designer (100% Remote)", "remote"),
        ("Remote Support Agent", "remote"),
        ("Comptable H/F - Télétravail", "remote"),
        ("Buchhalter (m/w/d) Homeoffice", "remote"),
        ("Buchhalter (m/w/d), Homeoffice möglich", None),
        ("Buchhalter (m/w/d) 60% Homeoffice", "hybrid"),
        ("Analista (Híbrido)", "hybrid"),
        ("Planner - Hybrid", "hybrid"),
        ("Planner (Hybrid Denver)", "hybrid"),
        ("Planner (On-site)", "onsite"),
        ("Remote Sensing Scientist", None),
        ("Remote Patient Monitoring Nurse", None),
        ("Hybrid Cloud Architect", None),
        ("Hybrid Sales and Support Agent", None),
        ("Office Manager", None),
    ],
)
def test_a_title(title, workplace):
    assert workplace_in_title(title) == workplace


@pytest.mark.parametrize(
    ("text", "workplace"),
    [
        ("This is a fully remote position.", "remote"),
        ("This role is remote within Canada.", "remote"),
        ("Location: Remote (UK)", "remote"),
        ("Apply today. #LI-Remote", "remote"),
        ("Poste en 100% télétravail.", "remote"),
        ("This is a hybrid role.", "hybrid"),
        ("We meet in the office three days a week.", "hybrid"),
        ("This is an on-site role, 2-3 days per week.", "hybrid"),
        ("You work from home 2 days per week.", "hybrid"),
        ("2 jours de télétravail par semaine", "hybrid"),
        ("Du bist 3 Tage pro Woche im Büro.", "hybrid"),
        ("This is a hybrid role.\nWork from anywhere for 30 days a year.", "hybrid"),
        ("This is a hybrid role, and you can work from anywhere for 30 days a year.", "hybrid"),
        ("We work hybrid.\nWork fully remote for up to 4 weeks.", "hybrid"),
        ("This position is on-site in Reno.", "onsite"),
        ("You will be in our office five days a week.", "onsite"),
        ("Work Location: In person", "onsite"),
        ("Work from anywhere for 30 days a year.", None),
        ("This is not a remote position.", None),
        ("This role is remote-friendly.", None),
        ("You have experience in a fully remote role.", None),
        ("You will support our remote employees from Reno.", None),
        ("In-office lunch 5 days a week", None),
        ("This is a hybrid role that combines sales and engineering.", None),
        ("You will build hybrid cloud systems and remote sensing tools.", None),
        ("If you live near an office, come in 2 days a week.", None),
        ("This is a remote role.\nThis is a hybrid role.", None),
    ],
)
def test_a_description(text, workplace):
    assert workplace_in_description(Prose(text_to_html(text))) == workplace

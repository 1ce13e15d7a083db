import pytest

from importer.normalise.seniority import seniority_in_title, seniority_named

TITLES = {
    "intern": ["Marketing Intern", "Werkstudent Einkauf (m/w/d)", "Stagiaire RH", "Stage - Chef de projet"],
    "entry": ["Jr. Developer", "Entry-Level Welder", "Graduate Surveyor", "Engineer, New Grad"],
    "mid": ["Mid-Level Designer", "Medior Tester", "Desenvolvedor Pleno", "Developer (Mid)"],
    "senior": [
        "Sr. Accountant",
        "Senior Mid-Market Seller",
        "Senior Lead Generation Manager",
        "Ingénieur Sénior",
    ],
    "lead": [
        "Tech Lead",
        "Staff Data Engineer",
        "Senior Staff Engineer",
        "Principal Designer",
        "Head of Sales",
    ],
    "executive": ["Chief Financial Officer", "VP, Sales", "Senior Director of Product", "CTO"],
    None: [
        "Senior Living Cook",
        "Caregiver for Seniors",
        "Lead Generation Specialist",
        "Staff Accountant",
        "Account Executive",
        "Executive Assistant to the CEO",
        "Chief of Staff",
        "Art Director",
        "School Principal",
        "Junior High Teacher",
        "Graduate Admissions Officer",
        "Data Entry Clerk",
        "Mid-Market Seller",
        "Internal Auditor",
        "Stage Manager",
        "Engineer II",
        "Junior/Senior Developer",
        "Mid-Senior Developer",
        "Senior or Staff Engineer",
        "(Senior) Consultant",
    ],
}


@pytest.mark.parametrize(("level", "title"), [(level, t) for level, titles in TITLES.items() for t in titles])
def test_a_title(level, title):
    assert seniority_in_title(title) == level


@pytest.mark.parametrize(
    ("value", "level"),
    [
        ("Internship", "intern"),
        ("ENTRY_LEVEL", "entry"),
        ("Entry-Level, Junior", "entry"),
        ("Midweight", "mid"),
        ("mid", "mid"),
        ("Senior Level", "senior"),
        ("Director", "executive"),
        ("Executive", "executive"),
        ("Mid-Senior level", None),
        ("mid_senior_level", None),
        ("Mid-level, Senior", None),
        ("Not Applicable", None),
    ],
)
def test_a_field_of_its_own(value, level):
    assert seniority_named(value) == level

import os
import subprocess
import sys
from datetime import date
from decimal import Decimal

import pytest
from django.core.exceptions import ImproperlyConfigured

from importer.normalise.pay.rates import convert, reference_rates


@pytest.fixture
def rates_file(tmp_path, settings):
    settings.JOBMILL_CURRENCY_RATES = path = tmp_path / "rates.csv"
    return path


def test_the_shipped_rates_cover_the_common_currencies():
    assert {"EUR", "USD", "GBP", "CAD", "AUD", "INR", "JPY"} <= set(reference_rates().per_euro)


@pytest.mark.parametrize(
    "text",
    [
        "Date, USD, CAD, \n5 January 2027, 1.25, 1.5, \n",
        "\ufeffdate;usd;CAD\r\n\r\n2027-01-05;1.25;1.5\r\n",
        "CAD,Date,USD\n1.5E+00,2027-01-05,1.25",
        "Date,USD,CYP,CAD,\n2027-01-04,9,N/A,9,\n2027-01-05,1.25,N/A,1.5,\n",
    ],
)
def test_another_file_replaces_them(rates_file, text):
    rates_file.write_text(text)
    assert reference_rates().date == date(2027, 1, 5)
    assert convert(Decimal(120_000), "CAD", "USD") == 100_000
    assert convert(Decimal(100), "EUR", "USD") == 125
    assert convert(Decimal(100), "GBP", "USD") is None
    assert convert(Decimal(100), "GBP", "GBP") == 100


def test_a_replaced_file_needs_no_restart(rates_file):
    for rate in (2, 3):
        rates_file.write_text(f"Date,USD\n2027-01-05,{rate}")
        os.utime(rates_file, (rate, rate))
        assert convert(Decimal(1), "EUR", "USD") == rate


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file"),
        ("", "first row must"),
        ("Date,USD\n01/02/2027,1.2", "01/02/2027.*not an unambiguous date"),
        ("Date;USD\n2027-01-05;1,2", 'USD, "1,2"'),
        ("Date,USD\n2027-01-05,1,2", "more rates than currencies"),
        ("Date,USD\n2027-01-05,0", "above zero"),
        ("Date,Dollar\n2027-01-05,1.2", "not a currency code"),
    ],
)
def test_a_wrong_file_is_refused_with_its_fault(rates_file, text, message):
    if text is not None:
        rates_file.write_text(text)
    with pytest.raises(ImproperlyConfigured, match=f"JOBMILL_CURRENCY_RATES.*{message}"):
        reference_rates()


def test_a_wrong_file_is_noticed_while_the_settings_load(rates_file):
    environment = os.environ | {"JOBMILL_CURRENCY_RATES": str(rates_file)}
    command = [sys.executable, "-c", "import config.settings.normalise"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "ImproperlyConfigured: JOBMILL_CURRENCY_RATES: cannot use" in done.stderr

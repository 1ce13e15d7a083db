from io import StringIO

import pytest
from django.core.management import call_command


@pytest.fixture
def command(db):
    def run(*arguments):
        call_command(*arguments, stdout=(output := StringIO()))
        return output.getvalue().strip()

    return run

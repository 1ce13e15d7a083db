"""Comparing pay across currencies."""

from config import env

# A file of reference rates, in the form of the European Central Bank's. Empty for those that ship with Jobmill.
JOBMILL_CURRENCY_RATES = env.text("JOBMILL_CURRENCY_RATES")
if JOBMILL_CURRENCY_RATES:
    from importer.normalise.pay.rates import read_rates

    # A wrong file stops the command now, rather than failing a search later.
    read_rates(JOBMILL_CURRENCY_RATES)

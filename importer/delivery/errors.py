"""The one error that delivery shows to operators."""


class Refused(Exception):
    """What was asked for cannot be done. The message tells the operator why."""

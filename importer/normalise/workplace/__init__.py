"""Whether a job is remote, hybrid or on-site: `terms` reads short fields, and `statements` a description."""

from importer.normalise.workplace.statements import workplace_in_description
from importer.normalise.workplace.terms import workplace_in_location, workplace_in_title, workplace_named

__all__ = ["workplace_in_description", "workplace_in_location", "workplace_in_title", "workplace_named"]

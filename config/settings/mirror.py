"""The copies in MongoDB. Where it is, is in `servers`."""

from config import env

# The longest that one batch may take. Raise it for a slow link, or to index a large existing collection.
MONGODB_TIMEOUT_SECONDS = env.number("MONGODB_TIMEOUT_SECONDS", 20.0, least=0.1, most=250)

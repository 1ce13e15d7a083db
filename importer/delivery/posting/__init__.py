"""Making a request, and acting on its answer."""

"""Answers "why is this job not here?". Start reading at `answer`."""

"""Turns pydantic's account of a user's mistake into one sentence that says what to mend."""

from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], data: object, explain: Callable[[list[str], str], str]) -> Model:
    """Raises ValueError. `explain` words a mistake from the keys that lead to it, and pydantic's name for it."""
    try:
        return model.model_validate(data)
    except ValidationError as errors:
        # A mistyped key also shows as a missing one, and the mistyped one is the cause.
        error = min(errors.errors(), key=lambda error: error["type"] != "extra_forbidden")
        if error["type"] == "value_error":
            raise ValueError(str(error["ctx"]["error"])) from None
        raise ValueError(explain([str(key) for key in error["loc"]], error["type"])) from None

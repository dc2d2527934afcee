"""Settings of models that are dataclasses, checked against their annotations."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Annotated, Any

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from bench.errors import InputError

Count = Annotated[int, Field(gt=0)]
Positive = Annotated[float, Field(gt=0)]
Fraction = Annotated[float, Field(ge=0, lt=1)]
Widths = Annotated[Sequence[Count], Field(min_length=1)]


def check_settings(model: Any) -> None:
    for setting in fields(model):
        annotation: Any = setting.type
        given = getattr(model, setting.name)
        # Where a count or a share will do, pydantic would take NumPy's 1 for the share 1.0.
        given = given.item() if isinstance(given, np.generic) else given
        try:
            value = TypeAdapter(annotation).validate_python(given)
        except ValidationError as error:
            raise InputError(f"model.{setting.name}: {error.errors()[0]['msg']}") from None
        setattr(model, setting.name, value)  # 1e2 on a command line is the count 100

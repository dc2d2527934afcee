"""Settings of models that are dataclasses, checked against their annotations."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from bench.errors import InputError

Count = Annotated[int, Field(gt=0)]
Positive = Annotated[float, Field(gt=0)]
Fraction = Annotated[float, Field(ge=0, lt=1)]
Widths = Annotated[Sequence[Count], Field(min_length=1)]


def check_settings(model: Any) -> None:
    for setting in fields(model):
        annotation: Any = setting.type
        try:
            value = TypeAdapter(annotation).validate_python(getattr(model, setting.name))
        except ValidationError as error:
            raise InputError(f"model.{setting.name}: {error.errors()[0]['msg']}") from None
        setattr(model, setting.name, value)  # 1e2 on a command line is the count 100

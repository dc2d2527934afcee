"""What `bench generate` is asked for, and the presets in `conf/generate.yaml`."""

from collections.abc import Mapping
from importlib import resources
from typing import Annotated, Any

from omegaconf import OmegaConf
from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, ValidationError

from bench import catalog
from bench.errors import InputError, unknown_name
from bench.generation.settings import Settings

MAX_COUNT = 100_000


class Request(BaseModel, frozen=True, allow_inf_nan=False):
    ranges: Annotated[list[tuple[float, float]], Field(min_length=1)]
    settings: Settings
    count: Annotated[int, Field(gt=0, le=MAX_COUNT)]  # for each range
    temperature: PositiveFloat
    search: NonNegativeInt  # trials
    seed: Annotated[int, Field(ge=0, lt=2**32)]


def configuration() -> catalog.Config:
    text = (resources.files(catalog.CONFIG_MODULE) / "generate.yaml").read_text("utf-8")
    config: Any = OmegaConf.to_container(OmegaConf.create(text))
    return dict(config)


def make_request(preset: str, overrides: Mapping[str, Any], **fields: Any) -> Request:
    presets = configuration()["presets"]
    if preset not in presets:
        raise unknown_name("preset", preset, presets)
    for name in overrides.keys() - Settings.model_fields.keys():
        raise unknown_name("setting", name, Settings.model_fields)
    try:
        request = Request.model_validate({"settings": {**presets[preset], **overrides}, **fields})
    except ValidationError as error:
        fault = error.errors()[0]
        name = [part for part in fault["loc"] if isinstance(part, str)][-1]
        raise InputError(f"{name} cannot be {fault['input']!r}. {fault['msg']}.") from None
    for low, high in request.ranges:
        if low >= high:
            raise InputError(f"The range {low:g} to {high:g} must have its lower end first.")
    if len(set(request.ranges)) < len(request.ranges):
        raise InputError("A range is given twice.")
    return request

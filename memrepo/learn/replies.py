"""A model's reply as data. Every string is redacted on the way in."""

from __future__ import annotations

import json
from contextlib import suppress
from itertools import islice
from re import finditer
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from memrepo.errors import ModelError
from memrepo.learn.model import Reply
from memrepo.memory import MAX_TEXT_CHARS, clean
from memrepo.redaction import redact

Text = Annotated[str, AfterValidator(lambda text: redact(clean(text))[:MAX_TEXT_CHARS])]
Texts = Annotated[list[Text], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]

_STARTS_TRIED = 200


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, value: Any) -> Any:
        return {name: item for name, item in value.items() if item is not None} if isinstance(value, dict) else value


class ProposedRecap(_Part):
    title: Text = ""
    summary: Text = ""


class ProposedMemory(_Part):
    text: Text = ""
    type: Text = ""
    realm: Text = "project"
    quote: Text = ""
    topic: Text = ""
    triggers: Texts = []
    keywords: Texts = []


class Extraction(_Part):
    recap: ProposedRecap | None = None
    memories: list[ProposedMemory] = []


class Operation(_Part):
    op: Text = ""
    id: Text = ""
    ids: Texts = []
    text: Text = ""
    reason: Text = ""
    topic: Text = ""
    key: Text = ""
    triggers: Texts = []
    keywords: Texts = []
    name: Text = ""
    description: Text = ""
    steps: Texts = []
    checks: Texts = []
    pitfalls: Texts = []
    files: dict[Text, Text] = {}


class Consolidation(_Part):
    operations: list[Operation]


Shape = TypeVar("Shape", Extraction, Consolidation)


def parse_reply(reply: Reply, shape: type[Shape]) -> Shape:
    """The JSON object in the text, which may be fenced or have prose around it. Never part of one."""
    if reply.flaw:
        raise ModelError(reply.flaw)
    if reply.finish in ("length", "max_tokens"):
        raise ModelError("the model's reply was cut off; raise the phase's max_tokens setting, or lower its effort")
    if reply.finish in ("content_filter", "insufficient_system_resource"):
        raise ModelError(f"the model stopped early ({reply.finish}); try again later")
    text = reply.text.partition("</think>")[2] if reply.text.lstrip().startswith("<think>") else reply.text
    if not text.strip():
        raise ModelError("the model's reply was empty; try again, or lower the phase's effort")
    decoder = json.JSONDecoder(strict=False)
    for start in islice(finditer(r'\{\s{0,200}"', text), _STARTS_TRIED):
        value: dict[str, Any] = {}
        end = 0
        with suppress(ValueError, RecursionError):
            value, end = decoder.raw_decode(text, start.start())
        # Where the chat template opened the thoughts, only their end shows. What comes before it is a draft.
        if value.keys() & shape.model_fields.keys() and "</think>" not in text[end:]:
            try:
                return shape.model_validate(value)
            except ValidationError as error:
                place = ".".join(map(str, error.errors()[0]["loc"][:2]))
                raise ModelError(
                    f"the model's JSON has the wrong shape at {place}; try again, or choose a stronger model"
                ) from None
    raise ModelError("the model's reply is not the JSON that was asked for; try again, or choose a stronger model")

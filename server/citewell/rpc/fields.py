"""Which fields a create or an update sets, and their plain Python values."""

from collections.abc import Collection, Mapping
from typing import Any

from google.protobuf.field_mask_pb2 import FieldMask
from google.protobuf.message import Message

from citewell.errors import InvalidArgumentError
from citewell.rpc.calls import Context, header


def given(resource: Message, context: Context, editable: Collection[str]) -> dict[str, Any]:
    return changes(resource, FieldMask(), context, editable)


def changes(
    resource: Message, mask: FieldMask, context: Context, editable: Collection[str]
) -> dict[str, Any]:
    """Other fields of the resource are passed over, so that a read can be edited and sent back.

    An empty list looks unset once JSON is transcoded, so Envoy lists the body's keys in a header.
    """
    names = list(mask.paths) or header(context, "x-citewell-body-fields").split()
    names = names or [field.name for field, _ in resource.ListFields()]
    if names == ["*"]:
        names = list(editable)
    descriptor = resource.DESCRIPTOR
    changed = {}
    for name in names:
        field = descriptor.fields_by_name.get(name) or descriptor.fields_by_camelcase_name.get(name)
        if field is None:
            raise InvalidArgumentError(f"{descriptor.name} has no field {name[:100]!r}.")
        if field.name in editable:
            changed[field.name] = _value(resource, field.name)
        elif mask.paths:
            raise InvalidArgumentError(f"{field.name} cannot be changed.")
    return changed


def _value(resource: Message, name: str) -> Any:
    """None for an optional field that is unset."""
    field = resource.DESCRIPTOR.fields_by_name[name]
    value = getattr(resource, name)
    if field.is_repeated:
        return dict(value) if isinstance(value, Mapping) else list(value)
    if field.has_presence and not resource.HasField(name):
        return None
    if field.enum_type:  # `FUSION_RANK` is `rank`, and a number from a newer client is no choice.
        member = field.enum_type.values_by_number.get(value)
        return (member.name.rpartition("_")[2].lower() if member else value) if value else None
    return value

"""Messages as JSON Schema, the way that Envoy's transcoder reads and prints them."""

from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from .api import Api

Schema = dict[str, Any]

_SCALARS: dict[int, Schema] = {
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.TYPE_BYTES: {"type": "string", "format": "byte"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number", "format": "double"},
    FieldDescriptor.TYPE_INT32: {"type": "integer", "format": "int32"},
    FieldDescriptor.TYPE_INT64: {"type": "string", "format": "int64", "pattern": "^-?[0-9]+$"},
    FieldDescriptor.TYPE_STRING: {"type": "string"},
}
_WELL_KNOWN: dict[str, Schema] = {
    "google.protobuf.Empty": {"type": "object", "additionalProperties": False},
    "google.protobuf.FieldMask": {"type": "string"},
    "google.protobuf.Struct": {"type": "object", "additionalProperties": True},
    "google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
}


class Schemas:
    """Collects `components.schemas`. A resource has two: `Tag` is read, and `TagInput` is sent."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self.components: dict[str, Schema] = {}

    def of_message(self, message: Any, *, sent: bool, without: list[str] | None = None) -> Schema:
        if message.full_name in _WELL_KNOWN:
            return _WELL_KNOWN[message.full_name]
        name = message.name + ("Input" if sent and not message.name.endswith("Request") else "")
        if name not in self.components:
            self.components[name] = {}  # So that a message may hold itself.
            self.components[name] = self._object(message, sent, without or [])
        return _reference(name)

    def of_enum(self, enum: EnumDescriptor) -> Schema:
        values = [value.name for value in enum.values]
        meanings = "\n".join(f"- `{name}`: {self._api.comment(enum, name)}" for name in values)
        description = f"{self._api.comment(enum)}\n\n{meanings}"
        self.components[enum.name] = {"type": "string", "enum": values, "description": description}
        return _reference(enum.name)

    def of_field(self, field: FieldDescriptor, *, sent: bool) -> Schema:
        message = field.message_type
        if message and message.GetOptions().map_entry:
            values = self.of_field(message.fields_by_name["value"], sent=sent)
            return {"type": "object", "additionalProperties": values}
        if message:
            one = self.of_message(message, sent=sent)
        else:
            one = self.of_enum(field.enum_type) if field.enum_type else _SCALARS[field.type]
        return {"type": "array", "items": one} if field.is_repeated else one

    def is_required(self, field: FieldDescriptor) -> bool:
        return self._api.comment(field).startswith(("Required.", "Required:", "Required,"))

    def _object(self, message: Descriptor, sent: bool, without: list[str]) -> Schema:
        properties = {}
        for field in message.fields:
            comment = self._api.comment(field)
            if field.name in without or (sent and comment.startswith("Output only")):
                continue
            schema = self.of_field(field, sent=sent)
            if sent and field.has_presence:
                schema = {"anyOf": [schema, {"type": "null"}]}
            properties[field.name] = schema | {"description": comment}
        described = {"type": "object", "description": self._api.comment(message)}
        # A field that cannot be unset is printed even when it is empty.
        printed = [field.name for field in message.fields if not field.has_presence]
        required = {"required": printed} if printed and not sent else {}
        return described | {"properties": properties} | required


def _reference(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}

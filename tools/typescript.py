"""Writes msgspec types as TypeScript declarations of the JSON that they encode to."""

import json
from collections.abc import Iterable, Mapping
from types import UnionType
from typing import Any, get_args, get_origin

from msgspec import Struct, inspect

WIDTH = 120

_SCALARS: dict[type[inspect.Type], str] = {
    inspect.AnyType: "any",
    inspect.BoolType: "boolean",
    inspect.BytesType: "string",
    inspect.FloatType: "number",
    inspect.IntType: "number",
    inspect.NoneType: "null",
    inspect.RawType: "any",
    inspect.StrType: "string",
}


class Declarations:
    """One `.d.ts` file. A struct that a declaration refers to is declared too, under its class's name."""

    def __init__(self, known: Mapping[type, str]) -> None:
        """`known` gives the TypeScript for each class that is not to be declared, such as a type parameter."""
        self._names: dict[Any, str] = {object: "any", Struct: "any", **known}
        self._declared: dict[str, str] = {}

    def text(self) -> str:
        return "\n".join(self._declared[name] for name in sorted(self._declared)) + "\n"

    def interface(self, name: str, members: Mapping[str, str]) -> None:
        lines = "".join(f"  {key}: {value};\n" for key, value in members.items())
        self._declared[name] = f"export interface {name} {{\n{lines}}}"

    def alias(self, name: str, value: str) -> None:
        self._declared[name] = f"export type {name} = {value};"

    def struct(self, name: str, annotation: Any) -> None:
        """Declares a struct under a name of the caller's choice, which may have type parameters."""
        self._names[annotation] = name
        self.alias(name, self._shape(_struct_info(annotation), indent=""))

    def by_tag(self, name: str, kinds: Iterable[type[Struct]]) -> None:
        """Declares an interface with a member for each tagged struct, so that `Name["tag"]` is that struct."""
        structs = {str(kind.__struct_config__.tag): _struct_info(kind) for kind in kinds}
        self.interface(name, {tag: self._shape(structs[tag], indent="  ") for tag in sorted(structs)})

    def type_of(self, annotation: Any) -> str:
        # msgspec takes a union of structs only if all have tags, so each member is looked at alone.
        members = get_args(annotation) if isinstance(annotation, UnionType) else [annotation]
        return " | ".join(self._type(inspect.type_info(member)) for member in members)

    def _type(self, info: inspect.Type) -> str:
        match info:
            case inspect.Metadata():
                return self._type(info.type)
            case inspect.LiteralType():
                return " | ".join(json.dumps(value) for value in info.values)
            case inspect.UnionType():
                return " | ".join(dict.fromkeys(self._type(member) for member in info.types))
            case inspect.CollectionType():
                item = self._type(info.item_type)
                return f"({item})[]" if " | " in item else f"{item}[]"
            case inspect.TupleType():
                return f"[{', '.join(self._type(item) for item in info.item_types)}]"
            case inspect.DictType():
                return f"Record<string, {self._type(info.value_type)}>"
            case inspect.CustomType():
                return self._names[info.cls]
            case inspect.StructType():
                return self._reference(info)
        return _SCALARS[type(info)]

    def _reference(self, struct: inspect.StructType) -> str:
        if struct.cls in self._names:
            return self._names[struct.cls]
        if get_origin(struct.cls):
            # A generic struct has no name for each set of arguments, so it is written out in place.
            return self._shape(struct, indent=None)
        name = struct.cls.__name__
        if name in self._names.values():
            name = struct.cls.__module__.rpartition(".")[2].title() + name
        self.struct(name, struct.cls)
        return name

    def _shape(self, struct: inspect.StructType, indent: str | None) -> str:
        """The struct's fields: on one line if they fit or there is no `indent`, and otherwise one to a line."""
        config = (get_origin(struct.cls) or struct.cls).__struct_config__
        members = [f"{struct.tag_field}: {json.dumps(struct.tag)}"] if struct.tag_field else []
        for field in struct.fields:
            optional = "?" if config.omit_defaults and not field.required else ""
            members.append(f"{field.encode_name}{optional}: {self._type(field.type)}")
        if struct.array_like:
            return f"[{', '.join(members)}]"
        one_line = f"{{ {'; '.join(members)} }}"
        if indent is None or len(one_line) <= WIDTH:
            return one_line
        return "{\n" + "".join(f"{indent}  {member};\n" for member in members) + f"{indent}}}"


def _struct_info(annotation: Any) -> inspect.StructType:
    info = inspect.type_info(annotation)
    if not isinstance(info, inspect.StructType):
        raise TypeError(f"{annotation} is not a struct.")
    return info

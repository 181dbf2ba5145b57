"""Columns of an order table, with believable values."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Decimal, InvalidOperation
from random import Random

from lab.cases import Row
from lab.cells import Cell
from lab.column_types import Column, ColumnType, parse_type

WHOLE = ("tinyint", "smallint", "int", "bigint", "double", "decimal(18,2)", "string")
FRACTION = ("decimal(9,2)", "decimal(12,2)", "decimal(18,4)", "decimal(38,10)", "float", "double", "bigint", "string")
WORD = ("string", "varchar(5)", "varchar(40)", "char(12)", "int")
TIME = ("date", "timestamp", "string")
LIMITS = {"tinyint": 2**7, "smallint": 2**15, "int": 2**31, "bigint": 2**63, "float": 10**4, "double": 10**12}

type Draw = Callable[[Random, int], str]


@dataclass(frozen=True)
class Subject:
    """What a column means. `draw` is given the row's serial number."""

    new_name: str
    types: Sequence[str]
    retypes: Sequence[str]
    draw: Draw
    null_share: float = 0.0


def _one_of(*words: str) -> Draw:
    return lambda random, _: random.choice(words)


def _between(low: int, high: int, places: int = 0) -> Draw:
    return lambda random, _: str(Decimal(random.randint(low, high)).scaleb(-places))


def _moment(random: Random, _: int) -> str:
    return str(datetime.datetime(2024, 1, 1) + datetime.timedelta(seconds=random.randrange(140 * 86400)))


_person = _one_of("Ana Silva", "Li Wei", "Omar Haddad", "Zoë Martin", "Sean O'Neil", "Priya Nair", "Tom Becker")
_note = _one_of("leave at door", "call first, then ring", 'marked "fragile"', "gift", "2nd floor")

SUBJECTS = {
    "id": Subject("row_id", ("int", "bigint"), WHOLE, lambda _, serial: str(serial)),
    "order_id": Subject("order_no", ("string", "varchar(20)"), WORD, lambda _, serial: f"ORD-{serial}"),
    "user_id": Subject("buyer_id", ("bigint", "string"), WHOLE, _between(8_800_000_000, 8_800_999_999)),
    "shop_id": Subject("seller_id", ("int", "bigint"), WHOLE, _between(40_000, 99_999)),
    "quantity": Subject("units", ("int", "smallint"), WHOLE, _between(1, 40), 0.05),
    "priority": Subject("urgency", ("tinyint", "int"), WHOLE, _between(0, 5)),
    "points": Subject("credits", ("int", "bigint"), WHOLE, _between(-200, 3000), 0.1),
    "pay_amount": Subject("paid", ("decimal(9,2)", "decimal(18,2)", "double"), FRACTION, _between(99, 250_000, 2)),
    "discount": Subject("rebate", ("decimal(9,2)", "decimal(20,4)"), FRACTION, _between(0, 3000, 2), 0.3),
    "weight_kg": Subject("mass_kg", ("float", "double"), FRACTION, _between(50, 30_000, 3), 0.1),
    "status": Subject("state", ("string", "varchar(12)"), WORD, _one_of("NEW", "PAID", "SHIPPED", "CANCELLED")),
    "currency": Subject("ccy", ("char(3)", "string"), WORD, _one_of("CNY", "EUR", "USD", "BRL")),
    "city": Subject("town", ("string",), WORD, _one_of("Lisbon", "杭州", "São Paulo", "Nairobi", "Oslo"), 0.05),
    "zip_code": Subject("postcode", ("string", "char(5)"), WHOLE, lambda random, _: f"{random.randrange(30_000):05}"),
    "customer": Subject("buyer", ("string", "varchar(40)"), WORD, _person),
    "email": Subject("mail", ("string",), WORD, lambda random, _: f"user{random.randrange(9999)}@example.com", 0.15),
    "note": Subject("remark", ("string",), WORD, _note, 0.5),
    "sku": Subject("article", ("string",), WORD, lambda random, _: f"{random.choice('ABK')}{random.randint(100, 999)}"),
    "token": Subject("digest", ("binary",), ("string",), lambda random, _: f"tk-{random.getrandbits(24):06x}"),
    "is_paid": Subject("settled", ("boolean",), ("string", "int"), _one_of("true", "false"), 0.05),
    "ship_date": Subject("sent_on", ("date", "string"), TIME, lambda random, n: _moment(random, n)[:10], 0.15),
    "created_at": Subject("placed_at", ("timestamp", "timestamp", "string"), TIME, _moment),
}

# By name: the type around the members, their subjects, and the name after a rename.
NESTS = {
    "address": ("struct<{}>", ("city", "zip_code", "customer", "priority"), "destination"),
    "payment": ("struct<{}>", ("pay_amount", "discount", "status", "points"), "settlement"),
    "items": ("array<struct<{}>>", ("sku", "quantity", "pay_amount", "shop_id"), "order_lines"),
    "parcels": ("map<string,struct<{}>>", ("weight_kg", "status", "ship_date", "city"), "shipments"),
    "tags": ("array<{}>", ("sku",), "labels"),
    "counts": ("map<string,{}>", ("quantity",), "tallies"),
}


@dataclass(frozen=True)
class Field:
    """A column or struct member. `origin` is its key in SUBJECTS or NESTS, and outlives a rename."""

    origin: str
    name: str
    pattern: str
    members: tuple["Field", ...] = ()

    @property
    def has_struct(self) -> bool:
        return "struct" in self.pattern

    @property
    def column(self) -> Column:
        inner = (f"{each.name}:{each.pattern}" if self.has_struct else each.pattern for each in self.members)
        return Column(self.name, parse_type(self.pattern.format(",".join(inner))))

    def renamed(self) -> "Field":
        return replace(self, name=NESTS[self.origin][2] if self.members else SUBJECTS[self.origin].new_name)


def new_field(random: Random, origin: str, *, is_member: bool = False) -> Field:
    if origin in NESTS:
        pattern, subjects, _ = NESTS[origin]
        chosen = random.sample(subjects, min(3, len(subjects)))
        return Field(origin, origin, pattern, tuple(new_field(random, each, is_member=True) for each in chosen))
    types = [each for each in SUBJECTS[origin].types if not (is_member and "char" in each)]
    return Field(origin, origin, random.choice(types))


def draw_row(random: Random, fields: Sequence[Field], serial: int, *, with_nulls: bool) -> Row:
    return {field.name: _draw(random, field, serial, with_nulls) for field in fields}


def relabelled(row: Row, before: Sequence[Field], after: Sequence[Field]) -> Row:
    """A row written under one list of fields, as the owner of the later list would expect to read it."""
    earlier = {field.origin: field for field in before}

    def cell(field: Field) -> Cell:
        if field.origin not in earlier:
            return None
        old = earlier[field.origin]
        value = row[old.name]
        if value is None or not field.has_struct:
            return value

        def struct(item: Cell) -> Cell:
            assert isinstance(item, dict)
            return relabelled(item, old.members, field.members)

        if not isinstance(value, dict):
            return [struct(item) for item in value]
        return {key: struct(item) for key, item in value.items()} if field.pattern.startswith("map") else struct(value)

    return {field.name: cell(field) for field in after}


def _draw(random: Random, field: Field, serial: int, with_nulls: bool) -> Cell:
    if with_nulls and random.random() < (0.1 if field.members else SUBJECTS[field.origin].null_share):
        return None
    if not field.members:
        return _fitted(SUBJECTS[field.origin].draw(random, serial), field.column.type, serial)

    def item() -> Cell:
        if field.has_struct:
            return draw_row(random, field.members, serial, with_nulls=with_nulls)
        return _draw(random, field.members[0], serial, with_nulls=False)

    if field.pattern.startswith("struct"):
        return item()
    keys = ("first", "second")[: random.randint(1, 2)]
    return {key: item() for key in keys} if field.pattern.startswith("map") else [item() for _ in keys]


def _fitted(value: str, column_type: ColumnType, serial: int) -> str:
    """The nearest value that the type holds exactly, so that no writer rounds or refuses it."""
    kind, sizes = column_type.kind, [int(size) for size in column_type.size.strip("()").split(",") if size]
    if kind in ("varchar", "char"):
        return value[: sizes[0]].rstrip()
    if kind == "date":
        return value[:10]
    if kind == "timestamp":
        return value if " " in value else f"{value} 00:00:00"
    if kind != "decimal" and kind not in LIMITS:
        return value
    try:
        number = Decimal(value)
    except InvalidOperation:
        number = Decimal(serial)
    if kind == "decimal":
        precision, scale = sizes
        return f"{(number % 10 ** (precision - scale)).quantize(Decimal(1).scaleb(-scale), ROUND_DOWN):f}"
    number %= LIMITS[kind]
    return str(int(number)) if kind.endswith("int") else str(float(number))

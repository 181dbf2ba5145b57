"""Random changes to a list of fields, and the ALTER TABLE clauses that make them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from lab.generators.fields import NESTS, SUBJECTS, Field, new_field


@dataclass(frozen=True)
class Change:
    fields: list[Field]
    clauses: list[str]
    story: str


def change_columns(random: Random, operation: str, fields: list[Field], spare: Sequence[Field]) -> Change:
    """`spare` holds the fields that an addition may choose from."""
    return OPERATIONS[operation](random, fields, spare)


def change_members(random: Random, operation: str, fields: list[Field]) -> Change:
    """Applies the operation inside one struct, which Hive spells as a new type for its column."""
    old = random.choice([field for field in fields if field.has_struct])
    unused = [origin for origin in NESTS[old.origin][1] if all(origin != member.origin for member in old.members)]
    spare = [new_field(random, origin, is_member=True) for origin in unused]
    inner = change_columns(random, operation, list(old.members), spare)
    new = replace(old, members=tuple(inner.fields))
    return _substituted(fields, old, new, f"inside {old.name}, {inner.story}")


def _add(random: Random, fields: list[Field], spare: Sequence[Field]) -> Change:
    new = random.choice(spare)
    clause = f"ADD COLUMNS ({new.column})"
    if random.random() < 0.7:
        return Change([*fields, new], [clause], f"{new.name} was appended")
    moved = _moved([*fields, new], new, random.randrange(len(fields)))
    return Change(moved.fields, [clause, *moved.clauses], f"{new.name} was appended, and {moved.story}")


def _drop(random: Random, fields: list[Field], _: Sequence[Field]) -> Change:
    old = random.choice([*fields, fields[-1]])
    kept = [field for field in fields if field != old]
    return Change(kept, [f"REPLACE COLUMNS {column_list(kept)}"], f"{old.name} was dropped")


def _rename(random: Random, fields: list[Field], _: Sequence[Field]) -> Change:
    old = random.choice(fields)
    return _substituted(fields, old, old.renamed(), f"{old.name} was renamed {old.renamed().name}")


def _move(random: Random, fields: list[Field], _: Sequence[Field]) -> Change:
    # Swapping neighbours of one type raises no error anywhere, so it deserves more than its share.
    twins = [index for index in range(len(fields) - 1) if fields[index].column.type == fields[index + 1].column.type]
    if twins and random.random() < 0.6:
        index = random.choice(twins)
        return _moved(fields, fields[index], index + 1)
    source, target = random.sample(range(len(fields)), 2)
    return _moved(fields, fields[source], target)


def _retype(random: Random, fields: list[Field], _: Sequence[Field]) -> Change:
    old = random.choice([field for field in fields if not field.members])
    pattern = random.choice([each for each in SUBJECTS[old.origin].retypes if each != old.pattern])
    story = f"{old.name} was retyped from {old.pattern} to {pattern}"
    return _substituted(fields, old, replace(old, pattern=pattern), story)


def _none(_: Random, fields: list[Field], __: Sequence[Field]) -> Change:
    return Change(fields, [], "nothing was altered")


def _moved(fields: list[Field], field: Field, index: int) -> Change:
    others = [each for each in fields if each != field]
    keyword, place = ("AFTER", f" {others[index - 1].name}") if index else ("FIRST", "")
    clause = f"CHANGE COLUMN {field.name} {field.column} {keyword}{place}"
    story = f"{field.name} was moved {keyword.lower()}{place}"
    return Change([*others[:index], field, *others[index:]], [clause], story)


def _substituted(fields: list[Field], old: Field, new: Field, story: str) -> Change:
    clause = f"CHANGE COLUMN {old.name} {new.column}"
    return Change([new if field == old else field for field in fields], [clause], story)


def column_list(fields: Sequence[Field]) -> str:
    return f"({', '.join(str(field.column) for field in fields)})"


OPERATIONS: dict[str, Callable[[Random, list[Field], Sequence[Field]], Change]] = {
    "add": _add,
    "drop": _drop,
    "rename": _rename,
    "move": _move,
    "retype": _retype,
    "none": _none,
}

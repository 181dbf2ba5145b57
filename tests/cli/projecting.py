"""Projected tables, sound and faulty. Each directory holds one row, whose id is the directory."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from metastore_dump import ROOT


def day(ago):
    return str(datetime.now(UTC).date() - timedelta(days=ago))


@dataclass(frozen=True)
class Case:
    """`read` are the directories whose rows Trino returns, or None if it fails. `words` are in the finding."""

    keys: str
    properties: str
    read: str | None
    missed: str = ""
    severity: str | None = None
    words: str = ""
    template: str = ""
    registered: dict = field(default_factory=dict)


DAYS = "dt.type=date; dt.format=yyyy-MM-dd; dt.range=2024-01-01,2024-01-05"
SLASHED = "dt.type=date; dt.format=yyyy/MM/dd; dt.range=2024/01/01,2024/01/05"
HOURLY = "dt.type=date; dt.format=yyyy-MM-dd'T'HH; dt.range=2024-01-01T00,2024-01-01T23"
MONTHS = "m.type=integer; m.range=1,12"
SOUND = {
    "usual": Case("dt string", DAYS, "dt=2024-01-01 dt=2024-01-05"),
    "typed": Case("dt date; m int", f"{DAYS}; {MONTHS}; m.digits=2", "dt=2024-01-02/m=01 dt=2024-01-02/m=12"),
    "slashes": Case("dt string", SLASHED, "2024/01/02 2024/01/03", template="${dt}/"),
    "hours": Case("dt string", f"{HOURLY}; dt.interval=6; dt.interval.unit=HOURS", "h2024-01-01T06", template="h${dt}"),
    "joined": Case(
        "r string; m int", f"r.type=enum; r.values=eu-west,us; {MONTHS}", "eu-west-1/x us-12/x", template="${r}-${m}/x"
    ),
    "elsewhere": Case("m int", MONTHS, "../moved/1 ../moved/7", template="../moved/${m}"),
    "rolling": Case("dt string", "dt.type=date; dt.format=yyyy-MM-dd; dt.range=NOW-5DAYS,NOW", f"dt={day(3)}"),
}
FAULTY = {
    "template_typo": Case(
        "dt string", DAYS, "", "events/2024-01-01", "error", "does not have the shape", "event/${dt}"
    ),
    "template_missing": Case("dt string", DAYS, "", "2024-01-01 2024-01-02", "error", "dt=${dt}"),
    "format_dashes": Case("dt string", SLASHED, "", "2024-01-01", "error", "matches no directory", "${dt}"),
    "format_compact": Case("dt string", DAYS, "", "dt=20240101", "error", "not in the format yyyy-MM-dd"),
    "after_range": Case("dt string", DAYS, "dt=2024-01-05", "dt=2024-01-06", "warning", "outside the range"),
    "before_range": Case("m int", "m.type=integer; m.range=3,9", "m=3", "m=2", "warning", "outside the range 3,9"),
    "digits": Case("m int", MONTHS, "m=10", "m=01", "warning", "projection.m.digits"),
    "integer_step": Case("m int", f"{MONTHS}; m.interval=2", "m=3", "m=4", "warning", "between two steps"),
    "date_step": Case(
        "dt string",
        f"{DAYS}; dt.interval=2; dt.interval.unit=DAYS",
        "dt=2024-01-03",
        "dt=2024-01-02",
        "warning",
        "between two steps",
    ),
    "enum_lacks": Case("r string", "r.type=enum; r.values=eu,us", "r=eu", "r=US r=ap", "warning", "not among"),
    "registered_elsewhere": Case(
        "m int", MONTHS, "m=1", "late", "warning", "m=2 is not projected there", registered={"m=2": "late"}
    ),
    "expired": Case(
        "dt string",
        "dt.type=date; dt.format=yyyy-MM-dd; dt.range=NOW-5DAYS,NOW",
        f"dt={day(2)}",
        f"dt={day(9)}",
        "note",
        "outside",
    ),
    "key_without_type": Case(
        "dt string; m int", DAYS, None, "dt=2024-01-01/m=1", "error", "projection.m.type is not set"
    ),
    "template_lacks_key": Case(
        "dt string; m int", f"{DAYS}; {MONTHS}", None, "2024-01-01", "error", "lacks ${m}", "${dt}"
    ),
    "range_format": Case(
        "dt string",
        "dt.type=date; dt.format=yyyy-MM-dd; dt.range=2024/01/01,NOW",
        None,
        "dt=2024-01-01",
        "error",
        "not in the format",
    ),
    "hours_without_unit": Case("dt string", HOURLY, None, "dt=2024-01-01T01", "error", "interval.unit"),
}
# Athena takes the first three, and Trino does not. It is the other way round with the last.
UNLIKE = {
    "years_from_now": Case(
        "dt string", "dt.type=date; dt.format=yyyy-MM-dd; dt.range=NOW-1YEAR,NOW", None, f"dt={day(3)}"
    ),
    "monthly": Case(
        "dt string",
        "dt.type=date; dt.format=yyyy-MM; dt.range=2024-01,2024-03; dt.interval.unit=MONTHS",
        None,
        "dt=2024-02",
    ),
    "slashed_date": Case("dt date", SLASHED, None, "2024/01/02", template="${dt}"),
    "enum_space": Case("r string", "r.type=enum; r.values=eu, us", "r=eu r=us"),
}


def projected(warehouse, name, case, root=ROOT):
    """`root` is how the template spells the warehouse."""

    def below(top, path):
        return f"{top}/logs.db/{name}/{path}".replace(f"{name}/../", f"{name}_")

    parameters = {"EXTERNAL": "TRUE", "projection.enabled": "true"}
    parameters |= dict(f"projection.{each.strip()}".split("=", 1) for each in case.properties.split(";"))
    parameters |= {"storage.location.template": below(root, case.template)} if case.template else {}
    table = warehouse.table(f"logs.{name}", "id string; amount bigint", keys=case.keys, parameters=parameters)
    for path in f"{case.read or ''} {case.missed}".split():
        warehouse.put(below(ROOT, path), {"id": [path], "amount": [1]})
    for partition, path in case.registered.items():
        warehouse.add_partition(table, partition, replace(table.storage, location=below(ROOT, path)))
    return table

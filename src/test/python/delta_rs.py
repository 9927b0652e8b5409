"""Does one thing to a Delta table with delta-rs: delta_rs.py TABLE COMMAND [ARGUMENT]"""

import datetime
import decimal
import os
import sys

from deltalake import DeltaTable


def text(value):
    """As the Java tests spell a value. Floats stay as Python has them."""
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, decimal.Decimal):
        return format(value, "f")
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None).isoformat() + "Z"
    return str(value)


def rows(table):
    for row in table.to_pyarrow_table().to_pylist():
        print("|".join(map(text, row.values())))


def found_by_filter(table):
    """For each value that a filter can name, whether the filter finds its row."""
    for row in table.to_pyarrow_table().to_pylist():
        for column, value in row.items():
            if value is not None and value == value:
                found = table.to_pyarrow_table(columns=["id"], filters=[(column, "=", value)])["id"].to_pylist()
                print(row["id"], column, row["id"] in found)


path, command, *arguments = sys.argv[1:]
table = DeltaTable(path)
{
    "rows": lambda: rows(table),
    "filters": lambda: found_by_filter(table),
    "compact": table.optimize.compact,
    "checkpoint": table.create_checkpoint,
    "vacuum": lambda: table.vacuum(retention_hours=0, dry_run=False, enforce_retention_duration=False),
    "delete": lambda: table.delete(arguments[0]),
    "restore": lambda: table.restore(int(arguments[0])),
}[command]()
# The native threads of delta-rs can abort the interpreter as it shuts down.
sys.stdout.flush()
os._exit(0)

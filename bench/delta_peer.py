"""ConnectorX and delta-rs, for the delta suite: delta_peer.py load|merge URL TABLE SINCE"""

import os
import sys

import connectorx
import pyarrow
from deltalake import DeltaTable, write_deltalake

command, url, table, since = sys.argv[1:]


def read(query, **partitions):
    rows = connectorx.read_sql(url, query, return_type="arrow", **partitions)
    # Delta has no other zone or unit.
    index = rows.schema.get_field_index("modified_at")
    return rows.set_column(index, "modified_at", rows["modified_at"].cast(pyarrow.timestamp("us", "UTC")))


if command == "load":
    rows = read("SELECT * FROM fact_trade", partition_on="trade_key", partition_num=2)
    write_deltalake(table, rows, engine="rust")
    print(rows.num_rows, "rows")
else:
    changes = read(f"SELECT * FROM fact_trade WHERE modified_at >= '{since}'")
    merge = DeltaTable(table).merge(changes, "t.trade_key = s.trade_key", source_alias="s", target_alias="t")
    print(merge.when_matched_update_all().when_not_matched_insert_all().execute()["num_target_rows_updated"], "rows")
# The native threads of delta-rs can abort the interpreter as it shuts down.
sys.stdout.flush()
os._exit(0)

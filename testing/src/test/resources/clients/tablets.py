"""Reads a table's tablets in parallel with pyarrow, which has Flight but no Flight SQL."""
import sys
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.flight as flight


def field(number, value):
    """One short field of a protobuf message."""
    assert len(value) < 128
    return bytes([number << 3 | 2, len(value)]) + value


client = flight.connect(f"grpc://127.0.0.1:{sys.argv[1]}")
options = flight.FlightCallOptions(headers=[client.authenticate_basic_token("ann", "pw")])
command = field(1, b"type.googleapis.com/arrow.flight.protocol.sql.CommandStatementQuery")
command += field(2, field(1, b"SELECT n FROM outside.numbers"))
endpoints = client.get_flight_info(flight.FlightDescriptor.for_command(command), options).endpoints
with ThreadPoolExecutor(len(endpoints)) as threads:
    table = pa.concat_tables(threads.map(lambda it: client.do_get(it.ticket, options).read_all(), endpoints))
print(len(endpoints), sorted(table["n"].to_pylist()) == list(range(1000)))

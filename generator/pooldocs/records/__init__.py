"""Records: their format, what each depends on, and which of them still stand."""

from pooldocs.records.format import (
    FORMAT,
    SIMULATION_NOTICE,
    STAND_IN_NOTICE,
    Facts,
    Record,
    RecordKind,
    StepRecord,
    read_record,
    record_file,
    write_record,
)
from pooldocs.records.standing import Records, Standing, basis, mentions, standing

__all__ = [
    "FORMAT",
    "SIMULATION_NOTICE",
    "STAND_IN_NOTICE",
    "Facts",
    "Record",
    "RecordKind",
    "Records",
    "Standing",
    "StepRecord",
    "basis",
    "mentions",
    "read_record",
    "record_file",
    "standing",
    "write_record",
]

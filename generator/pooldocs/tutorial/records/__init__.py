"""Records: their format, what each depends on, and which of them are still current."""

from pooldocs.tutorial.records.format import (
    FORMAT,
    SIMULATION_NOTICE,
    STAND_IN_FOLDER,
    STAND_IN_NOTICE,
    STAND_IN_WHEELS,
    Facts,
    Record,
    RecordKind,
    StepRecord,
    record_file,
    write_record,
)
from pooldocs.tutorial.records.reading import read_record, read_records
from pooldocs.tutorial.records.validity import Records, status_of

"""Parquet, read as the DataFrame that it holds."""

from icdcore.reading.cells import Cells, arrow_file
from icdcore.reading.formats.file import File
from icdcore.reading.formats.frames import frame_cells
from icdcore.reading.sources import require_unpacked_size, unpacking


def recognises(file: File) -> bool:
    return file.stream.starts_with(b"PAR1")


def cells(file: File) -> Cells:
    from pyarrow import parquet

    with unpacking("Parquet file"):
        opened = parquet.ParquetFile(arrow_file(file.stream.whole()))
        about = opened.metadata
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        # Runs of equal values are stored in a few bytes, so the cells are counted too.
        require_unpacked_size(max(size, about.num_rows * about.num_columns))
        table = opened.read()
        table.validate(full=True)
        frame = table.to_pandas(integer_object_nulls=True)
    return frame_cells(frame)

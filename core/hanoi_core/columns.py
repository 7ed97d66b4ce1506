"""Until its importers have switched to `hanoi_core.arrays`."""

from hanoi_core.arrays.checks import number_column as number_column
from hanoi_core.arrays.columns import move_columns as move_columns
from hanoi_core.arrays.columns import unpacked as unpacked

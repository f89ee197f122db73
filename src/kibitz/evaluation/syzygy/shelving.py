"""Finding the tables in some folders."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from kibitz.errors import FormatError
from kibitz.evaluation.syzygy.file import Table, men_of, read_table
from kibitz.evaluation.syzygy.numbering import MOST_MEN
from kibitz.evaluation.syzygy.probing import Shelf, key_of_man
from kibitz.native import aligned_zeros, as_array

_NAME = re.compile(r"K[QRBNP]*vK[QRBNP]*\.rtbw", re.IGNORECASE)


class Shelved:
    """A Shelf of those `paths` that are named as tables, and what has been found wrong with them."""

    def __init__(self, paths: Iterable[Path]) -> None:
        endings = {path: men_of(path.stem) for path in paths if _NAME.fullmatch(path.name)}
        by_key = {sum(map(key_of_man, men)): path for path, men in endings.items() if 2 < len(men) <= MOST_MEN}
        keys, self.shelf = sorted(by_key), Shelf()
        self._tables, self._sound, self._faults = aligned_zeros(len(keys), Table.dtype), {}, []
        for index, key in enumerate(keys):
            try:
                read_table(by_key[key], table := Table.at(self._tables, index))
                self._sound[index] = by_key[key], table
            except FormatError as error:
                self._faults.append(str(error))
        self.shelf.keys, self.shelf.tables = as_array(np.array(keys, np.int64)), as_array(self._tables)
        self.shelf.count = len(keys)
        self.shelf.most_men = max((len(endings[path]) for path, _ in self._sound.values()), default=0)

    def new_faults(self) -> list[str]:
        """Each is told once. The search goes on without that table."""
        faults, self._faults = self._faults, []
        for index in self._sound.keys() & np.flatnonzero(self._tables["is_damaged"]).tolist():
            faults.append(f"the table for {self._sound.pop(index)[0].stem} is damaged: a position is missing from it")
        return faults

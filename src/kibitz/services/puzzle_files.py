"""Files of puzzles: importing, exporting and rating them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from kibitz.coach.reasons.tactics import solution_motifs
from kibitz.errors import FormatError
from kibitz.formats.puzzle_collections import epd_puzzles, pgn_puzzles, puzzle_pgn
from kibitz.formats.puzzle_screen import vouched_for
from kibitz.formats.puzzles import OnFault, Puzzle, Row, checked, csv_lines, read_puzzles, read_rows, row_of
from kibitz.formats.text import DETECTED, Decoding
from kibitz.library import cards
from kibitz.library.imported import ImportedPuzzles
from kibitz.practice import kinds, puzzles
from kibitz.practice.difficulty import rate
from kibitz.practice.labelling import labelled, solution_for
from kibitz.practice.oracle import Oracle
from kibitz.practice.puzzles import Origin
from kibitz.services.progress import Progress
from kibitz.services.workshop import Workshop

BATCH = 20_000
"""Rows in one transaction. An import that is stopped loses at most so many, and goes on from there."""
_UNRATED_BATCH = 50
_PACKED = ".zst", ".gz", ".bz2", ".zip"


@dataclass
class PuzzlesImported:
    added: int = 0
    known: int = 0
    damaged: int = 0
    total: int = 0

    def __str__(self) -> str:
        known = f", {self.known:,} known already" if self.known else ""
        damaged = f", {self.damaged:,} passed over" if self.damaged else ""
        return f"Imported {self.added:,} puzzles{known}{damaged}. There are {self.total:,} imported puzzles in all."


@dataclass(frozen=True)
class Rated:
    id: str
    rating: int
    motifs: list[str]


def format_of(name: str) -> str:
    """`pgn`, `epd` or, for any other name, `csv`."""
    suffixes = [suffix for suffix in Path(name.lower()).suffixes if suffix not in _PACKED]
    return {".pgn": "pgn", ".epd": "epd", ".fen": "epd"}.get(suffixes[-1] if suffixes else "", "csv")


def solved(shop: Workshop, collection: Iterable[Puzzle], name: str, on_fault: OnFault) -> Iterator[Puzzle]:
    """The engine answers a position that came without an answer."""
    for puzzle in collection:
        if not puzzle.line:
            with shop.engine() as engine:
                puzzle = replace(puzzle, line=solution_for(Oracle(engine), puzzle.board))
        if puzzle.line:
            yield puzzle
        else:
            on_fault(FormatError(f"{name}: there is no move to find in {puzzle.board.fen()}"))


def puzzles_in(
    shop: Workshop, source: Path | bytes, name: str, on_fault: OnFault, decoding: Decoding
) -> Iterator[Puzzle]:
    if format_of(name) == "csv":
        return read_puzzles(source, on_fault, name, decoding)
    is_pgn = format_of(name) == "pgn"
    read = pgn_puzzles(source, on_fault, name, decoding) if is_pgn else epd_puzzles(source, on_fault, decoding)
    return solved(shop, read, name, on_fault)


def _batches(rows: Iterator[Row]) -> Iterator[list[Row]]:
    """Short ones where rows have to be rated. What was read before any damage to the file is still given."""
    batch: list[Row] = []
    unrated = 0
    try:
        for row in rows:
            batch.append(row)
            unrated += not row.rating
            if len(batch) == BATCH or unrated == _UNRATED_BATCH:
                yield batch
                batch, unrated = [], 0
    except FormatError:
        yield batch
        raise
    yield batch


class _Importer:
    def __init__(self, shop: Workshop, store: ImportedPuzzles, progress: Progress) -> None:
        self._shop, self._store, self._progress = shop, store, progress
        self.tally = PuzzlesImported()

    def on_fault(self, fault: FormatError) -> None:
        self.tally.damaged += 1
        self._progress.warn(fault)

    def _mended(self, name: str, row: Row) -> Iterator[Row]:
        """The slow way, for a row that is damaged, oddly written or unrated."""
        self._progress.check()
        try:
            puzzle = checked(row)
        except FormatError as error:
            self.on_fault(FormatError(f"{name}, line {row.line}: {error}"))
            return
        if not puzzle.rating:
            with self._shop.model() as model:
                puzzle = labelled(model, puzzle)
        yield row_of(puzzle)

    def add(self, name: str, rows: Iterator[Row], identity: str) -> None:
        """`identity` tells this very file from any other, so that it can be resumed."""
        read = self._store.lines_read(identity)
        for batch in _batches(self._after(read, rows) if read else rows):
            good: list[Row] = []
            for row, is_sound in zip(batch, vouched_for(batch).tolist(), strict=True):
                good += (row,) if is_sound and row.rating else self._mended(name, row)
            added = self._store.add(good, identity, batch[-1].line) if batch else 0
            self.tally.added += added
            self.tally.known += len(good) - added
            self._progress.show(None, f"{self.tally.added + self.tally.known:,} puzzles")
        self._store.finish(identity)

    def _after(self, line: int, rows: Iterator[Row]) -> Iterator[Row]:
        for count, row in enumerate(rows):
            if row.line > line:
                return chain([row], rows)
            if count % BATCH == 0:
                self._progress.show(None, f"going on from line {line:,}")
        return rows


def _identity(source: Path | bytes, member: str) -> str:
    """Empty for what cannot be read twice."""
    if isinstance(source, bytes) or not source.is_file():
        return ""
    return f"{Path(member).name} {source.stat().st_size} {source.stat().st_mtime_ns}"


def import_puzzles(
    shop: Workshop, source: Path | bytes, name: str, progress: Progress, decoding: Decoding = DETECTED
) -> PuzzlesImported:
    """A damaged row is named and passed over, and one without a rating gets one. Raises KibitzError."""
    with ImportedPuzzles(shop.home, create=True) as store:
        importer = _Importer(shop, store, progress)
        if format_of(name) == "csv":
            for member, rows in read_rows(source, importer.on_fault, name, decoding):
                importer.add(member, rows, _identity(source, member))
        else:
            importer.add(name, map(row_of, puzzles_in(shop, source, name, importer.on_fault, decoding)), "")
        if importer.tally.damaged and not importer.tally.added + importer.tally.known:
            raise FormatError(f"{name} holds no puzzle that can be used")
        return replace(importer.tally, total=len(store))


def stored_rows(shop: Workshop, origin: Origin) -> Iterator[Row]:
    if origin == "shipped":
        yield from puzzles.shipped()
    elif origin == "imported":
        with ImportedPuzzles(shop.home) as imported:
            yield from imported
    else:
        with shop.library() as library:
            kept = [
                card
                for person in cards.owners(library, kinds.PUZZLE)
                for card in cards.of(library, person, kinds.PUZZLE)
            ]
        yield from (row_of(puzzles.puzzle_in(card)) for card in kept if card.source["origin"] == "own")


def exported(rows: Iterable[Row], name: str) -> Iterator[str]:
    """As PGN if that is what the name says, and otherwise in Lichess's columns. Raises FormatError."""
    if format_of(name) == "epd" or name.lower().endswith(_PACKED):
        raise FormatError(f"puzzles are exported as .csv or .pgn, not as {Path(name).suffix}")
    return (puzzle_pgn(checked(row)) for row in rows) if format_of(name) == "pgn" else csv_lines(rows)


def rate_puzzles(shop: Workshop, source: Path, progress: Progress, decoding: Decoding = DETECTED) -> Iterator[Rated]:
    """From each one's position and moves alone."""
    with shop.model() as model:
        for each in puzzles_in(shop, source, str(source), progress.warn, decoding):
            yield Rated(each.id, rate(model, each.board, each.line), solution_motifs(each.board, each.line))

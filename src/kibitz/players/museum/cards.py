"""What a visitor is told of each program."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Card:
    title: str
    year: int
    authors: str
    idea: str
    invented: str
    """The details that no source gave."""
    rating: int | None = None
    rating_source: str = ""
    measured: int | None = None
    """In the games of docs/museum.md."""
    node_rate: int | None = None
    is_parallel: bool = False

    def __str__(self) -> str:
        then = f"Rated then: {self.rating} ({self.rating_source})." if self.rating else "No rating of its day is known."
        now = "" if self.measured is None else f" Ours, with Chess 4.5 at 1950: {self.measured}."
        return f"{self.year}, {self.authors}. {self.idea} {then}{now} Our own invention: {self.invented}"


CARDS = {
    "turochamp": Card(
        "Turochamp",
        1948,
        "Alan Turing and David Champernowne",
        "Two plies, then considerable moves to a dead position. Material decides, and position play breaks ties.",
        "half a pawn on each side of the ratio, and knowing the draw rules.",
        measured=1280,
    ),
    "nss": Card(
        "NSS",
        1958,
        "Allen Newell, Cliff Shaw and Herbert Simon",
        "Goals propose and judge moves, alpha-beta checks them, and the first that is good enough is played.",
        "the list of goals, their rules and the acceptance level.",
        measured=1167,
    ),
    "machack": Card(
        "Mac Hack VI",
        1967,
        "Richard Greenblatt",
        "Five plies of plausible moves, 15, 15, 9, 9 and 7 wide, with the first transposition table.",
        "the weights of plausibility, pawns and trades. Its second look at a new best line is left out.",
        1243,
        "USCF",
        measured=1567,
    ),
    "macedonian": Card(
        "The first Macedonian program",
        1969,
        "Stevo Božinovski",
        "It mates with king and rook against king by rules alone, and plays nothing else.",
        "the choice of rules, which follow Ivan Bratko's later strategy, and how it plays the lone king.",
    ),
    "chess45": Card(
        "Chess 4.5",
        1975,
        "David Slate and Larry Atkin",
        "Every move is searched, one ply deeper at a time, with bitboards, a hash table and killer moves.",
        "the weights for pawns, minor pieces, the king and trades.",
        1950,
        "a performance in 1976",
        node_rate=1500,
        measured=1950,
    ),
    "belle": Card(
        "Belle",
        1980,
        "Ken Thompson and Joe Condon",
        "Captures by MVV-LVA, a lazy evaluation before the full one, and principal variation search.",
        "all the weights, the lazy margin, and its killer moves.",
        2250,
        "USCF, 1983",
        node_rate=160_000,
        measured=2071,
    ),
    "hitech": Card(
        "HiTech",
        1985,
        "Hans Berliner, Carl Ebeling, Murray Campbell and Gordon Goetsch",
        "An oracle studies the root, and chooses the patterns that a full-width search scores at its leaves.",
        "the patterns and their weights; threads stand in for its 64 chips.",
        2400,
        "USCF, at least",
        node_rate=175_000,
        is_parallel=True,
        measured=1922,
    ),
    "fritz": Card(
        "Fritz",
        1991,
        "Frans Morsch and Mathias Feist",
        "Recursive null moves, and for speed no evaluation but piece-square tables prepared at the root.",
        "the tables, the reduction of two plies, and how threads share the search.",
        2347,
        "SSDF, Fritz 3",
        node_rate=200_000,
        is_parallel=True,
        measured=2027,
    ),
    "deepblue": Card(
        "Deep Blue",
        1997,
        "Feng-hsiung Hsu, Murray Campbell and Joseph Hoane",
        "A move that is much better than all others is searched deeper, and leaves get a rich evaluation.",
        "the singular margin, and the evaluation: some 400 terms where it had 8,000.",
        node_rate=126_000_000,
        is_parallel=True,
        measured=2096,
    ),
    "flounder": Card(
        "Flounder",
        2016,
        "Travis Geis, Andrew Bartolo and Varun Vijay",
        "MTD(bi) with an LRU cache, over an evaluation learnt from results and by temporal differences.",
        "the net's shape, the tables, the search of captures, and the use of TD-Leaf.",
        measured=1536,
    ),
}

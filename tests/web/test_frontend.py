"""The browser's rules and its tree of moves, against python-chess. They run in Node.js."""

import copy
import io
import json
import random

import chess
import chess.pgn
import pytest

AWKWARD = [
    ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", False),
    ("r3k2r/8/8/8/8/5b2/8/R3K2R w KQkq - 0 1", False),  # through check
    ("r3k2r/8/8/8/4R3/8/8/4K3 b kq - 0 1", False),  # out of check
    ("5k2/8/8/8/8/8/8/4K2R w K - 0 1", False),  # with check
    ("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", True),
    ("4k3/8/8/8/8/8/8/R5KR w KQ - 0 1", True),  # the king stays where it is
    ("4k3/8/8/8/8/8/8/5KR1 w K - 0 1", True),  # king and rook change places
    ("4k3/8/8/8/8/8/8/RK6 w Q - 0 1", True),  # a step to c1 is not castling
    ("4k3/8/8/8/8/8/8/rRK5 w Q - 0 1", True),  # the rook is a shield
    ("1r2k3/8/8/8/8/8/8/RR2K1RR w GBq - 0 1", True),  # inner rooks
    ("8/8/8/K2pP2r/8/8/8/7k w - d6 0 2", False),  # en passant would open the rank
    ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2", False),
    ("1n2k3/P7/8/8/8/8/8/4K3 w - - 0 1", False),
    ("k7/8/8/8/1Q1Q4/8/1Q6/4K3 w - - 0 1", False),
    ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", False),
    ("7k/8/6K1/8/8/8/8/B7 b - - 0 1", False),
]
MOVE_GLYPHS, POSITION_GLYPHS = {1, 2, 3, 4, 5, 6}, {10, 13, 14, 15, 16, 17, 18, 19}
WORDS = ["Safer is", "ça va", "<b>bold</b>", 'a "quote" \\', "1-0 ; % $4 (e4)", "[White]", "Иванов ♘"]


@pytest.fixture(scope="module")
def ask(node):
    return lambda subject, cases: json.loads(node("tests/run.js", subject, text=json.dumps(cases)))


def played(board, move):
    after = board.copy(stack=False)
    return {"uci": move.uci(), "san": after.san_and_push(move), "fen": after.fen()}


def wandering(seed):
    """The positions of a random game that keeps its rights to castle for long, and now and then passes."""
    dice = random.Random(seed)
    board = chess.Board.from_chess960_pos(dice.randrange(960)) if seed % 3 else chess.Board()
    for square in chess.SquareSet(board.occupied & chess.BB_BACKRANKS & ~board.kings & ~board.rooks):
        if dice.random() < 0.7:
            board.remove_piece_at(square)
    while board.ply() < 16 and (moves := list(board.legal_moves)):
        yield board.copy(stack=False)
        pawns = [move for move in moves if board.piece_type_at(move.from_square) == chess.PAWN]
        passes = not board.is_check() and dice.random() < 0.1
        board.push(chess.Move.null() if passes else dice.choice(pawns if pawns and dice.random() < 0.7 else moves))


def test_chessops_agrees_on_castling_chess960_and_null_moves(ask):
    boards = [chess.Board(fen, chess960=chess960) for fen, chess960 in AWKWARD]
    boards += [board for seed in range(24) for board in wandering(seed)]
    assert sum(any(board.generate_castling_moves()) for board in boards if board.chess960) > 40
    answers = ask("rules", [{"fen": board.fen(), "chess960": board.chess960} for board in boards])
    for board, answer in zip(boards, answers, strict=True):
        assert answer["replayed"] == answer["moves"]
        assert {each["uci"]: each for each in answer["moves"]} == {
            move.uci(): played(board, move) for move in board.legal_moves
        }, board.fen()
        assert answer["passed"] == (None if board.is_check() else played(board, chess.Move.null()))
        outcome = board.outcome()
        assert answer["ending"] == (outcome and outcome.termination.name.lower().replace("_", " "))


def test_moves_as_people_type_them(ask):
    fen = "r3k2r/1P6/8/3pP3/8/2n5/1P1B4/R3K1NR w KQkq d6 0 1"
    wanted = {"Nf3": "g1f3", "nf3": "g1f3", "Ng1-f3": "g1f3", "G1F3": "g1f3", " 12. Nf3!? ": "g1f3", "Nf4": None}
    wanted |= {"bxc3": "b2c3", "Bxc3": "d2c3", "BC3": None, "ed6": "e5d6", "exd6 e.p.": "e5d6", "--": "0000"}
    wanted |= {"b8=Q+": "b7b8q", "b8n": "b7b8n", "b7a8r": "b7a8r", "b8": None, "0-0": None, "": None}
    assert ask("typed", [{"fen": fen, "chess960": False, "text": text} for text in wanted]) == list(wanted.values())
    castlings = ["O-O", "0-0", "o-o", "e1g1", "O-O-O", "ooo"]
    answers = ask("typed", [{"fen": AWKWARD[0][0], "chess960": False, "text": text} for text in castlings])
    assert answers == ["e1g1"] * 4 + ["e1c1"] * 2


def nodes_of(game):
    nodes = [(game, [])]
    for node, path in nodes:
        nodes += [(child, [*path, index]) for index, child in enumerate(node.variations)]
    return nodes


def random_line(dice, board, length):
    for _ in range(length):
        if moves := list(board.legal_moves):
            castlings = [move for move in moves if board.is_castling(move)]
            passes = not board.is_check() and dice.random() < 0.05
            board.push(move := chess.Move.null() if passes else dice.choice(castlings + moves[:4]))
            yield move


def follow(node, moves):
    for move in moves:
        node = node.variation(move) if node.has_variation(move) else node.add_variation(move)


def annotated_pgn(dice):
    game = chess.pgn.Game({"White": 'A "B" C', "Black": f"Réti {dice.random()}", "Result": "1-0", "Own_Tag": "kept"})
    game.setup(dice.choice([chess.Board(), *(chess.Board(fen, chess960=odd) for fen, odd in AWKWARD[:8])]))
    for _ in range(5):
        node = dice.choice(nodes_of(game))[0]
        follow(node, random_line(dice, node.board(), 5))
    for node, path in nodes_of(game):
        node.comments = dice.choice([[], [], [dice.choice(WORDS)], [dice.choice(WORDS), "[%clk 0:04:59]"]])
        if path:
            node.nags = set(dice.sample([1, 4, 14, 146, 250], dice.randrange(3)))
            node.starting_comments = [dice.choice(WORDS)] if path[-1] and dice.random() < 0.5 else []
    return str(game)


def edit_at_random(dice, game):
    """Make one edit with python-chess, and say which. None if it would change nothing."""
    node, path = dice.choice(nodes_of(game))
    kind = dice.choice(["play", "play", "comment", "start", "glyph", "draw", "promote", "main", "delete"])
    edit, forks, above = {"kind": kind, "path": path}, [], node
    while above.parent:
        forks += [above] if above.starts_variation() else []
        above = above.parent
    commands = " ".join(each for each in node.comments if each.startswith("[%"))
    if kind == "play":
        edit["moves"] = [move.uci() for move in random_line(dice, node.board(), dice.randint(1, 3))]
        before = len(nodes_of(game))
        follow(node, map(chess.Move.from_uci, edit["moves"]))
        return edit if len(nodes_of(game)) > before else None
    if kind == "comment" and "[%c" not in commands.replace("[%clk", ""):
        edit["text"] = f" {(words := dice.choice(['', *WORDS]))}\n"
        node.comments = [each for each in (words, commands) if each]
    elif kind == "start" and node.starts_variation():
        edit["text"] = dice.choice(WORDS)
        node.starting_comments = [edit["text"]]
    elif kind == "glyph" and path:
        rivals = dice.choice([MOVE_GLYPHS, POSITION_GLYPHS])
        edit["nag"] = nag = dice.choice(sorted(rivals))
        node.nags = node.nags - rivals | {nag} - node.nags
    elif kind == "draw" and not node.arrows():
        edit["shapes"] = [["d5", "red"], ["e2e4", dice.choice(["green", "blue"])]]
        node.comments = [*node.comments, f"[%csl Rd5][%cal {edit['shapes'][1][1][0].upper()}e2e4]"]
        assert [each.color for each in node.arrows()] == [colour for _, colour in edit["shapes"]]
    elif kind == "promote" and forks:
        forks[0].parent.promote(forks[0])
    elif kind == "main" and forks:
        for fork in forks:
            fork.parent.promote_to_main(fork)
    elif kind == "delete" and path:
        node.parent.remove_variation(node)
    else:
        return None
    return edit


def edit_with_undo(dice, game):
    edits, past, future = [], [], []
    while len(edits) < 20:
        if dice.random() < 0.25 and (past or future):
            kind, source, target = dice.choice(
                [("undo", past, future)] * bool(past) + [("redo", future, past)] * bool(future)
            )
            target.append(game)
            game = source.pop()
            edits.append({"kind": kind, "path": []})
        elif edit := edit_at_random(dice, changed := copy.deepcopy(game)):
            is_typing_on = (
                edits and "text" in edit and (edits[-1]["kind"], edits[-1]["path"]) == (edit["kind"], edit["path"])
            )
            if not is_typing_on and not (edits and "text" in edit and edits[-1]["kind"] in ("undo", "redo")):
                past.append(game)
                game, future = changed, []
                edits.append(edit)
    return game, edits


def test_a_game_loaded_edited_saved_and_exported_is_what_python_chess_makes(server, ask):
    from kibitz.library import adding, games

    numbers, cases, wanted = [], [], []
    for seed in range(40):
        pgn = annotated_pgn(dice := random.Random(seed))
        with server.library() as library:
            numbers.append(adding.add_analysis(library, games.parsed(pgn)))
        game, edits = edit_with_undo(dice, chess.pgn.read_game(io.StringIO(pgn)))
        wanted.append(game.accept(chess.pgn.StringExporter(columns=None)))
        cases.append({"tree": server.api.get(f"/api/games/{numbers[-1]}/tree").json()["tree"], "edits": edits})
    for number, tree in zip(numbers, ask("edited", cases), strict=True):
        revision = server.api.get(f"/api/games/{number}/tree").json()["row"]["revision"]
        server.api.put(f"/api/games/{number}/tree", json={"tree": tree, "revision": revision}).raise_for_status()
    exported = server.api.get("/api/games.pgn").text.removeprefix("\ufeff").strip().replace("\n\n[", "\0[").split("\0")
    assert exported == wanted


def test_a_played_game_keeps_its_moves_whatever_is_done_to_it(server, ask):
    tree = server.api.post("/api/parse", json={"text": "1. e4 e5 (1... c5) 1-0"}).json()["tree"]
    edits = [{"kind": kind, "path": path} for kind, path in [("main", [0, 1]), ("promote", [0, 1]), ("delete", [0])]]
    edits += [{"kind": "play", "path": [0, 0], "moves": moves} for moves in (["g1f3", "b8c6"], ["g1f3", "d7d6"])]
    [edited] = ask("edited", [{"tree": tree, "locked": True, "edits": edits}])
    pgn = server.api.post("/api/export", json=edited).json()["pgn"]
    assert "1. e4 e5 ( 1... c5 ) ( 1... e5 2. Nf3 Nc6 ( 2... d6 ) ) 1-0" in pgn

"""The settings of a run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """The defaults are the paper's."""

    blocks: int = 19
    width: int = 256
    sees_far: bool = False
    """Whether the first layer has filters of 15 x 15 over the pieces and 1 x 1 over the rest, in place of 3 x 3."""

    selection: str = "PUCT"
    simulations: int = 800
    considered: int = 16
    """Moves that Gumbel samples at the root."""
    longest: int = 512
    """Plies after which a game is given up."""
    resignation: float = 0
    """How sure of the result a search must be to end its game, from 0 to 1. With 0, no game ends so."""
    wandering: int = 0
    """The most plies at the start of a game whose moves are drawn loosely, so that it meets many openings."""
    games_at_once: int = 256
    """On each worker."""

    fading: float = 1.0
    """The lambda of TD(lambda): 1 learns values from results alone, and less from the next few searches too."""
    discount: float = 1.0
    """For each ply to the end, so that a near mate is worth more than a far one."""
    mirrors: bool = False
    """Whether positions without castling rights are also learned with the wings exchanged."""
    window: int = 100_000_000
    """The most positions to learn from: about the paper's million games."""
    recent_share: float = 1.0
    """Of all the positions so far, the newest share that is learned from."""
    reuse: float = 0.5
    """Times that a position is learned from, on average."""

    steps: int = 700_000
    batch: int = 4096
    optimiser: str = "momentum"
    rate: float = 0.2
    decay: float = 1e-4
    value_weight: float = 1.0
    """Of its loss, beside the policy's."""
    snapshot_steps: int = 20_000
    """The most between two rated snapshots. Early ones come sooner."""
    rating_games: int = 48
    seed: int = 0


PRESETS = {
    "laptop": Recipe(
        blocks=1,
        width=32,
        sees_far=True,
        selection="Gumbel",
        simulations=24,
        considered=8,
        longest=240,
        resignation=0.7,
        wandering=16,
        games_at_once=64,
        fading=0.85,
        discount=0.995,
        mirrors=True,
        window=400_000,
        recent_share=0.3,
        reuse=3,
        steps=14_000,
        batch=256,
        optimiser="muon",
        rate=0.003,
        decay=0.03,
        value_weight=6,
        snapshot_steps=2000,
    ),
    "paper": Recipe(),
}

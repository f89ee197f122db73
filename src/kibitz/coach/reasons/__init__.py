"""Why a move was bad or good: the questions that are put to the board and the engine."""

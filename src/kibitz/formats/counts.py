"""Numbers of things, in words."""


def counted(count: int, noun: str) -> str:
    """Such as `1 game` or `2,500 games`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"

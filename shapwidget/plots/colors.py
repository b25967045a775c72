"""The colours that the plots share with the widgets, for light and for dark backgrounds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Palette:
    raises: str
    lowers: str
    muted: str
    missing: str
    ramp: tuple[str, ...]  # A feature's values, low to high. Red and blue are kept for raises and lowers.
    players: tuple[str, ...]
    categories: tuple[str, ...]

    def of_share(self, share: float) -> str:
        return self.raises if share > 0 else self.lowers if share < 0 else self.muted


LIGHT = Palette(
    raises="#c92a54",
    lowers="#1f6bc4",
    muted="#667085",
    missing="#a0a4ab",
    ramp=("#3f2a9e", "#a04fb8", "#f2a114"),
    players=("#7a4fd6", "#0a776a", "#a85a00", "#7a0c3c", "#173f7a", "#443f14"),
    categories=("#7a4fd6", "#e69f00", "#0a8f7a", "#56b4e9", "#8c3b00", "#e58fc2", "#1b2a55"),
)
DARK = Palette(
    raises="#ff8aa5",
    lowers="#74b4ff",
    muted="#a3acbd",
    missing="#7d828b",
    ramp=("#6f5cf0", "#cf7ad6", "#ffcb4d"),
    players=("#b49aff", "#4fd1bd", "#f5a742", "#f2708f", "#d3e6ff", "#f0eb8a"),
    categories=("#9d7bff", "#f5b942", "#22b89d", "#8fd6ff", "#d9662b", "#ffb0dc", "#f5f5dc"),
)

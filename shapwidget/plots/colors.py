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

    def of_share(self, share: float) -> str:
        return self.raises if share > 0 else self.lowers if share < 0 else self.muted


LIGHT = Palette(
    raises="#c92a54",
    lowers="#1f6bc4",
    muted="#667085",
    missing="#a0a4ab",
    ramp=("#3f2a9e", "#a04fb8", "#f2a114"),
    players=("#7a4fd6", "#0a776a", "#a85a00", "#1f6bc4", "#c92a54", "#6b7a00", "#38b6d8", "#e6b400"),
)
DARK = Palette(
    raises="#ff7d9c",
    lowers="#6cb0ff",
    muted="#a3acbd",
    missing="#7d828b",
    ramp=("#6f5cf0", "#cf7ad6", "#ffcb4d"),
    players=("#b49bff", "#3cc9b4", "#f0a04b", "#6cb0ff", "#ff7d9c", "#b9cc4a", "#b5ecff", "#ffe680"),
)

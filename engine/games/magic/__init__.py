from engine.games.format import Build, Format
from engine.games.game import Game
from engine.text import Text

GAME = Game(
    key="magic",
    name="Magic: The Gathering",
    publisher="Wizards of the Coast",
    colour="orange",
    package=__name__,
    formats=(
        Format("standard", Text.same("Standard")),
        Format("pioneer", Text.same("Pioneer")),
        Format("modern", Text.same("Modern")),
        Format("legacy", Text.same("Legacy")),
        Format("vintage", Text.same("Vintage")),
        Format("pauper", Text.same("Pauper")),
        Format("premodern", Text.same("Premodern")),
        Format("commander", Text.same("Commander"), pod_size=4, wins_needed=1),
        Format("duel", Text.same("Duel Commander")),
        Format("brawl", Text.same("Brawl"), wins_needed=1),
        Format("sealed", Text("Sealed", "Paquet scellé"), Build.SEALED),
        Format("draft", Text.same("Draft"), Build.DRAFT),
        Format("commander-draft", Text("Commander Draft", "Draft Commander"), Build.DRAFT, pod_size=4, wins_needed=1),
        Format("two-headed-giant", Text("Two-Headed Giant", "Troll à deux têtes"), team_size=2, wins_needed=1),
        Format(
            "two-headed-giant-sealed",
            Text("Two-Headed Giant Sealed", "Troll à deux têtes scellé"),
            Build.SEALED,
            team_size=2,
            wins_needed=1,
        ),
        Format("planechase", Text.same("Planechase"), pod_size=4, wins_needed=1),
        Format("archenemy", Text.same("Archenemy"), pod_size=4, wins_needed=1),
        Format("vanguard", Text.same("Vanguard")),
    ),
)

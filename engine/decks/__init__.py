"""Reading decklists and checking them. `verdict.judge` is the way in; each game brings its `rules.DeckRules`."""

"""How the apps above this one follow it. Each is sent inside the action's transaction, with the event locked."""

from django.dispatch import Signal

result_proposed = Signal()
"""`match`, `score`: before a report or a result is stored. A receiver may raise `RefusedError`."""

seat_result_proposed = Signal()
"""`match`, `position`, `score`: the same, for one duel between teams that play seat against seat."""

result_changed = Signal()
"""`match`, `result` (None once cleared), `actor`."""

seat_results_changed = Signal()
"""`match`: between teams that play seat against seat, a duel's result was entered or cleared."""

round_published = Signal()
"""`round`, `actor`."""

pairings_changed = Signal()
"""`round`, `matches` (the new ones), `removed` (old ones' ids), `actor`: tables of a published round were made anew."""

rounds_missed = Signal()
"""`matches`: a latecomer was given a loss or a bye, alone, in each published round that they did not play."""

matches_replaced = Signal()
"""`tables` (each old match's id and its table), `matches` (the new ones): the old ones are about to be deleted."""

round_taken_back = Signal()
"""`round`, `actor`: its matches and results stay, but no longer count."""

round_restored = Signal()
"""`round`, `actor`: a round that was taken back counts again."""

event_copied = Signal()
"""`source`, `event`, `actor`: `event` was just made from `source` as a template. An app copies its own settings."""

change_recorded = Signal()
"""`entry`: the `LogEntry` just written."""

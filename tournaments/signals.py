"""How the apps above this one follow it. Each is sent inside the action's transaction, with the event locked."""

from django.dispatch import Signal

result_proposed = Signal()
"""`match`, `score`: before a report or a result is stored. A receiver may raise `ActionRefusedError`."""

seat_result_proposed = Signal()
"""`match`, `position`, `score`: the same, for one duel between teams that play seat against seat."""

result_changed = Signal()
"""`match`, `result` (None once cleared), `actor`."""

seat_results_changed = Signal()
"""`match`: between teams that play seat against seat, a duel's result was entered or cleared."""

round_published = Signal()
"""`round`, `actor` (None when Ronde published it by itself)."""

pairings_changed = Signal()
"""`round`, `matches` (the new ones), `removed` (old ones' ids), `actor`: tables of a published round were made anew."""

matches_replaced = Signal()
"""`tables` (each old match's id and its table), `matches` (the new ones): the old ones are about to be deleted."""

round_restored = Signal()
"""`round`, `actor`: a round that was taken back counts again."""

event_copied = Signal()
"""`source`, `event`, `actor`: `event` was just made from `source` as a template. An app copies its own settings."""

event_copied_again = Signal()
"""`source`, `event`, `actor`: `event`, not yet begun, takes `source`'s settings in place of its own. Entries stay."""

event_rescheduled = Signal()
"""`event`: its start or its time zone changed."""

deadlines_shifted = Signal()
"""`event`, `shift` (on the wall clock): it has moved with its deadlines. An app moves its own."""

event_finished = Signal()
"""`event`."""

clock_set = Signal()
"""`round`: staff set the time left."""

match_extended = Signal()
"""`match`, `minutes`: what was added to its extension; negative when some was taken back."""

event_edited = Signal()
"""`event`, `changed` (the settings' names). A receiver may raise `ActionRefusedError`."""

event_imported = Signal()
"""`event`: it was just read from a file, which may be an earlier release's."""

paid_marked = Signal()
"""`event`, `entries`, `paid`, `actor`: staff say that they have paid, or have not. The ledger sets `is_paid`."""

player_registered = Signal()
"""`entry`: its player, rather than staff, has just registered it, perhaps again."""

entries_deleting = Signal()
"""`event`, `entries`: corrected standings no longer have them. A receiver may raise `ActionRefusedError`."""

event_deleting = Signal()
"""`event`: it is about to be deleted, with all that it holds. A receiver may raise `ActionRefusedError`."""

player_moved = Signal()
"""`player`, `source`: the player has left the profile `source` for another. The directory is locked too."""

tables_freed = Signal()
"""`weekend`: some of its hall's tables may have come free. The hall is locked."""

player_replaced = Signal()
"""`player`: another account or another name took its place, so it may be another person."""

guest_adopted = Signal()
"""`guest`, `account`: a guest has signed in to an account, which takes over what they had."""

profiles_merged = Signal()
"""`merge`, `actor`: its source has just become an alias of its target. Only the directory is locked."""

merge_undone = Signal()
"""`merge`, `actor`: its source has its players back, and `merge` is about to go. Only the directory is locked."""

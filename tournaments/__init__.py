"""Events, entries, stages, rounds, matches, results and the audit log."""

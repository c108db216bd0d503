"""Every write. An action takes the actor, checks permission, then locks, rechecks, writes and logs."""

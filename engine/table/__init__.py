"""The online table as a pure state machine: a state and an action give a new state and events."""

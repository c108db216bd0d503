"""The demo: its accounts, events and cards exist only in the demo's own data folder."""

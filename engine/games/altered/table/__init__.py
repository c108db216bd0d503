from engine.games.altered.table.rules import AlteredTable

TABLE = AlteredTable()

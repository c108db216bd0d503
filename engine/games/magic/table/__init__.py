from engine.games.magic.table.rules import MagicTable

TABLE = MagicTable()

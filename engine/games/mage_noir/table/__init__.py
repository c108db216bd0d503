from engine.games.mage_noir.table.rules import MageNoirTable

TABLE = MageNoirTable()

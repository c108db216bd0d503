from engine.games.wakfu.table.rules import WakfuTable

TABLE = WakfuTable()

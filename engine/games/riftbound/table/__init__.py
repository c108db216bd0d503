from engine.games.riftbound.table.rules import RiftboundTable

TABLE = RiftboundTable()

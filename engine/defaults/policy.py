from engine.policy import TournamentPolicy

POLICY = TournamentPolicy()

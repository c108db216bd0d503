from engine.penalties.house import HOUSE_POLICY

PENALTIES = HOUSE_POLICY

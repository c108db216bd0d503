"""The rules of games and tournaments: plain Python, with no Django, network, clock or global random."""

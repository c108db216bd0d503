"""Every write of the shop front."""

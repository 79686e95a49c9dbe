"""Studies, their people and walkers, and who may see what."""

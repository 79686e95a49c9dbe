"""The Walkers tab: clusters and their map, searches and traces, and models."""

"""Models, extractions, searches, traces and clusters."""

"""Models, search indexes and walker clusters.

`services` and `selectors` are quick to import. The rest needs scikit-learn, so the doors import it
on first use.
"""

"""Uploaded files, the recordings read from them, and their cycles."""

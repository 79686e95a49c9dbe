"""From files to recordings: accept, list, read, save."""

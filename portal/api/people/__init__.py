"""Users, tokens, members and the audit log."""

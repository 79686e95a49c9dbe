"""What sensors send, from its arrival until it is a recording."""

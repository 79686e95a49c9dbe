"""The sockets of senders and viewers, and the Live page with its REST."""

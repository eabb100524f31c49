"""`--server`. One process speaks the protocol, and a second, the checker, holds the Session and forks the workers."""

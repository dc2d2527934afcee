"""`bench explain`: what a finished run's model has learned. No run imports this."""

"""`bench analyze`: what a task's data look like. No run imports this."""

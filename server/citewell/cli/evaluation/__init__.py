"""`citewell eval`: scores search and the gate on questions whose answers are known."""

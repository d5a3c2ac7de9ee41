"""`run --watch`: `watcher` notices a change, `migration` carries the game's state over, and `resuming` its scripts."""

"""`run --watch`: `watcher` notices a change, `handover` carries the game over to it, and `resuming` the scripts."""

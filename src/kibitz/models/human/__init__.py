"""One model of how people of every rating play: features from the rules, a small network and an opening book."""

"""The stages behind `TopicModel`: from texts to trained seeds, and from those to named topics."""

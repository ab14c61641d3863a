"""Names for topics and groups: phrases from their texts, or a language model's."""

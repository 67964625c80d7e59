"""What a model meets, whichever front end carries it: the tools and the prompt."""

"""The features, their step vocabulary, and cases printed in it."""

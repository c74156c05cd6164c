"""A module for each plotting rule, and in it a function for each figure, named as its file."""

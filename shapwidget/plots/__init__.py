"""Plots of an explanation, in matplotlib."""

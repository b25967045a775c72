"""Shapley values. Read definitions.py first: it has both formulas.

orders.py, subsets.py, sampling.py and regression.py each work them out step by step. fast.py gets the same
numbers from whole arrays, and display/game_tables.py lays them out.
"""

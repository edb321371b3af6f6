"""The public calls and their results. Only the names that `sixdock` itself offers are promised.

NumPy, pandas and gemmi are imported where they are needed, so that the commands start without them.
"""

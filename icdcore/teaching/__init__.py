"""The worked arithmetic of the lessons.

Results come from the real measures. These modules only lay out the terms that lead to them.
"""

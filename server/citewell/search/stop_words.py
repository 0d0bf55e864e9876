"""Words too common to say what a text is about."""

_ENGLISH = """
a about am an and any are as at be been being but by can could d did do does doing for from had has
have having he her hers him his how i if in into is it its ll m me my of on or our ours please re s
shall she should so some such t tell than that the their theirs them then there these they this
those to us ve was we were what when where which who whom whose why will with would you your yours
"""

STOP_WORDS = frozenset(_ENGLISH.split())

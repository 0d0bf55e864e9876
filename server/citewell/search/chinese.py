"""Simplified and Traditional Chinese. The dictionaries load on first use."""

from functools import cache

import opencc


def simplified(text: str) -> str:
    return str(_converter("t2s").convert(text))


def is_traditional(text: str) -> bool:
    return simplified(text) != text


@cache
def _converter(conversion: str) -> opencc.OpenCC:
    return opencc.OpenCC(conversion)

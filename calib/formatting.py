"""Numbers and lists as a researcher reads them."""

from collections.abc import Mapping, Sequence


def number(value: float | None) -> str:
    """Whole with thousands separators from 1,000 up, else three significant digits.

    >>> number(1074836.0), number(0.26349), number(0.99994)
    ('1,074,836', '0.263', '0.99994')
    """
    if value is None:
        return ""
    if 999.5 <= abs(value) < 1e10:
        return f"{value:,.0f}"
    return f"{value:.5g}" if 0.99 < value < 1 else f"{value:.3g}"


def rounded(*values: float, apart: bool = False) -> list[str]:
    """For a sentence: two significant digits, or three if only that parts the last two, the ends of an interval.

    With `apart`, also if only that parts the first from the others.

    >>> rounded(5.68, 0.0882, 1.04, 12345.6), rounded(1.52, 1.48)
    (['5.7', '0.088', '1.0', '12,346'], ['1.52', '1.48'])
    >>> rounded(1.62, 1.2, 1.56), rounded(1.62, 1.2, 1.56, apart=True)
    (['1.6', '1.2', '1.6'], ['1.62', '1.20', '1.56'])
    """
    coarse, fine = ([_to_digits(value, digits) for value in values] for digits in (2, 3))
    blurred = len(set(fine[-2:])) > len(set(coarse[-2:])) or apart and coarse[0] in coarse[1:]
    return fine if blurred else coarse


def _to_digits(value: float, digits: int) -> str:
    if float(value).is_integer():
        return f"{value:z,.0f}"
    exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
    return f"{value:,.{max(digits - 1 - exponent, 0)}f}" if exponent > -6 else f"{value:.{digits}g}"


def listed(items: Sequence[str]) -> str:
    """As in a sentence.

    >>> listed(["a"]), listed(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def left_out_lines(left_out: Mapping[str, str]) -> list[str]:
    return [
        f"Left out, because {reason}: {', '.join(name for name in left_out if left_out[name] == reason)}"
        for reason in dict.fromkeys(left_out.values())
    ]

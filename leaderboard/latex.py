"""Tables that compile with `booktabs` alone, and fit the page of LaTeX's plain `article`."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

from bench.scoring.statistics import Difference

from . import wording
from .entries import Board
from .formats import one_line
from .sheets import Sheet

_PAGE_WIDTH, _PAGE_HEIGHT, _GAP = 345, 520, 3  # pt; the gap is on each side of a column
_SIZES = {r"\footnotesize": (4.25, 9.5), r"\scriptsize": (4.0, 8), r"\tiny": (3.45, 6)}
_CAPTION_LETTERS, _CAPTION_LINE = 62, 12
_LONGEST_WORD = 12  # letters, beyond which a word may break anywhere
_SPACE = 0.67  # of a digit's width
_REMEMBERED = 8192  # words
_FLOATS = 12  # LaTeX stops if too many wait for a page
_NUMERIC = re.compile(r"[-+−–\d.,% ()]*(to[-+−\d.% )]*)?")
_SPECIAL = {
    **{char: f"\\{char}" for char in "#$%&{}"},
    **{char: f"${char}$" for char in "<>|"},
    **{"\\": r"$\backslash$", "~": r"$\sim$", "^": r"\^{}", "_": r"\_", '"': "''", "`": "'"},
    **{"[": "{[}", "]": "{]}", "*": "{*}", "²": "$^2$", "†": r"\dag{}", "°": r"$^\circ$"},
    **{"–": "--", "—": "---", "−": "$-$", "×": r"$\times$", "±": r"$\pm$", "·": r"$\cdot$"},
    **{"≤": r"$\le$", "≥": r"$\ge$", "…": r"\dots{}", "ß": r"\ss{}", "ø": r"\o{}", "ł": r"\l{}"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_GREEK = re.compile(
    "GREEK (?:SMALL LETTER (?!OMICRON)|CAPITAL LETTER (?=GAMMA|DELTA|SIGMA|OMEGA))(\\w+)"
)


def _letter(char: str) -> str:
    if char in _SPECIAL or char.isascii():
        return _SPECIAL.get(char, char)
    base, *marks = list(unicodedata.normalize("NFKD", char))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    if greek := _GREEK.fullmatch(unicodedata.name(base, "")):
        name = greek[1].lower().replace("lamda", "lambda")
        return f"$\\{name.title() if base.isupper() else name}$"
    return f"U{ord(char):04X}"  # pdfLaTeX stops at a letter that its fonts lack


def _pieces(word: str) -> list[str]:
    """The parts of a word that no line may end within."""
    if _NUMERIC.fullmatch(word) and len(word) <= _LONGEST_WORD:
        return [word]
    parts = re.findall(r"[^_+/=]+[_+/=]*|[_+/=]+", word)
    return [p[at : at + _LONGEST_WORD] for p in parts for at in range(0, len(p), _LONGEST_WORD)]


@lru_cache(maxsize=_REMEMBERED)
def _escaped_word(word: str) -> str:
    plain = re.sub(r"(?<![^(])-(?=\d)", "−", unicodedata.normalize("NFC", word))
    return r"\allowbreak{}".join("".join(map(_letter, piece)) for piece in _pieces(plain))


def _escaped(line: str) -> str:
    return " ".join(map(_escaped_word, line.split()))


def _width(text: str) -> float:
    """In widths of a digit, and rather too much than too little."""
    return sum(
        0.6 if char in " .,:;il'" else
        0.85 if char in "()fjrtI" else
        1.0 if char.isdigit() else
        2.1 if char in "MW" else
        1.7 if char.isupper() or char in "mw+-−=%<>&#@~" else
        1.12 if char.isascii() or len(_letter(char)) != 5 else
        6.5
        for char in text
    )  # fmt: skip


@lru_cache(maxsize=_REMEMBERED)
def _widths(word: str) -> list[float]:
    return list(map(_width, _pieces(word)))


def _words(cell: str) -> list[float]:
    return [width for word in cell.split() for width in _widths(word)] or [0.0]


def _lines(words: Sequence[float], width: float) -> int:
    lines, used = 1, 0.0
    for word in words:
        lines, used = (lines + 1, 0.0) if used + word > width and used else (lines, used)
        used += word + _SPACE
    return lines


def _layout(words: Sequence[Sequence[list[float]]]) -> tuple[str, list[float]]:
    """The largest type that fits, and each column's width in digits. Headers come first."""
    columns = list(zip(*words, strict=True))
    least = [max(map(max, column)) for column in columns]
    whole = [
        max([floor, *(sum(cell) + _SPACE * len(cell) for cell in column[1:])])
        for floor, column in zip(least, columns, strict=True)
    ]
    for size, (digit, _) in _SIZES.items():  # noqa: B007
        room = (_PAGE_WIDTH - 2 * _GAP * (len(columns) - 1)) / digit
        if sum(least) <= room:
            break
    # Narrow columns get all that they ask for, and the wide ones share the rest.
    widths, spare = list(least), room - sum(least)
    by_need = sorted(range(len(columns)), key=lambda at: whole[at] - least[at])
    for done, at in enumerate(by_need):
        share = max(0, min(whole[at] - least[at], spare / (len(columns) - done)))
        widths[at], spare = least[at] + share, spare - share
    return size, widths


def sheet(caption: str, headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> Sheet:
    """Any table of plain text. One that is too long for a page becomes several."""
    cells = [[one_line(cell) for cell in row] for row in [headers, *rows]]
    words = [[_words(cell) for cell in row] for row in cells]
    size, widths = _layout(words)
    digit, leading = _SIZES[size]
    head, *heights = [leading * max(map(_lines, row, widths)) + 2 for row in words]
    room = _PAGE_HEIGHT - head - _CAPTION_LINE * (2 + len(caption) // _CAPTION_LETTERS)
    fitting = sum(used <= room for used in accumulate(sorted(heights, reverse=True)))
    sides = [
        r"\raggedleft" if all(_NUMERIC.fullmatch(cell) for cell in body) else r"\raggedright"
        for _, *body in zip(*cells, strict=True)
    ]
    lines = [
        " & ".join(f"{side} {_escaped(cell)}" for side, cell in zip(sides, row, strict=True))
        + " \\tabularnewline[2pt]\n"
        for row in cells
    ]
    columns = "".join(
        f"p{{{digit * width / _PAGE_WIDTH - 5e-5:.4f}\\linewidth}}" for width in widths
    )
    opening = (
        f"\\begin{{table*}}[tp]\n\\caption{{{_escaped(one_line(caption))}}}\n"
        f"\\smallskip\\centering{size}\\setlength{{\\tabcolsep}}{{{_GAP}pt}}\n"
        f"\\begin{{tabular}}{{@{{}}{columns}@{{}}}}\n\\toprule\n{lines[0]}\\midrule\n"
    )
    closing = "\\bottomrule\n\\end{tabular}\n\\end{table*}\n"
    # The later parts are pages of their own, which also keeps floats from piling up.
    return Sheet(
        head=f"% Needs \\usepackage{{booktabs}}\n{opening}",
        rows=lines[1:],
        foot=closing,
        page_rows=max(1, fitting),
        page_break=f"{closing}\\clearpage\\addtocounter{{table}}{{-1}}\n{opening}",
    )


def table(caption: str, headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    return sheet(caption, headers, rows).text()


def board(board: Board, ties: Mapping[str, Difference] | None) -> str:
    """A board's entries with their ranks, ties and warnings."""
    return table(*wording.board_table(board, ties))


def document(tables: Sequence[str]) -> str:
    return "\\clearpage\n".join(
        "\n".join(tables[at : at + _FLOATS]) for at in range(0, len(tables), _FLOATS)
    )

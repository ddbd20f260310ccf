"""The little that the host has to understand of a statement."""

import re
from dataclasses import dataclass

_LEAD = rb"(?:\s|--[^\n]*\n|/\*.*?\*/)*+"
_QUOTED = rb"""`(?:[^`\\]|\\.)*+`|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_NAME = rb"(?:%b|\{[^}]*\}|[\w.])++" % _QUOTED
_COLUMNS = rb"\((?:%b|[^)`\"'])*+\)" % _QUOTED
_CLAUSES = rb"(?:%b|[^`\"'])*?" % _QUOTED
_SETTINGS = rb"SETTINGS(?:[\s,]+\w+\s*=\s*(?:%b|[\w.-]++))++\s*" % _QUOTED
_SELECT_FROM_INPUT = rb"SELECT\b%b\binput\(%b" % (_CLAUSES, _CLAUSES)
_FLAGS = re.IGNORECASE | re.DOTALL

_READ = re.compile(_LEAD + rb"(?:\(|(?:SELECT|WITH|SHOW|DESC|DESCRIBE|EXISTS|EXPLAIN)\b)", _FLAGS)
_INSERT_WITH_DATA = re.compile(
    rb"(?P<target>%bINSERT\s+INTO\s+(?:TABLE\s+)?%b\s*(?:%b)?)" % (_LEAD, _NAME, _COLUMNS)
    + rb"(?P<rest>\s*(?:%b)?(?:%b)?\bFORMAT\s+\w++)" % (_SETTINGS, _SELECT_FROM_INPUT)
    # Binary data may begin with bytes that look like white space: only one line end belongs to the SQL.
    + rb"[ \t]*\r?\n?",
    _FLAGS,
)


@dataclass(frozen=True)
class Insert:
    """An INSERT whose rows follow it in the request, from `data_offset` on."""

    target: bytes
    rest: bytes
    data_offset: int

    def from_file(self, name: str) -> bytes:
        return b"%b FROM INFILE '%b' %b" % (self.target, name.encode(), self.rest)


def find_insert(text: bytes) -> Insert | None:
    match = _INSERT_WITH_DATA.match(text)
    return Insert(match["target"], match["rest"], match.end()) if match else None


def is_read(text: bytes) -> bool:
    return _READ.match(text) is not None

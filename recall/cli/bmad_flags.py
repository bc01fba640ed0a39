"""Flags that scripts written for `bmad-plus mem` rely on."""

import argparse

from recall.cli.parser import Parser

_ALL = """--limit --ranking --context-scope --scope --portfolio --agent --cli --model --task --outcome --eval
    --accept --ci --pattern --evidence --input"""


def add_signal_flags(parser: Parser) -> None:
    parser.add_argument("--eval", metavar="NUMBER", help="an evaluation's score, from 0 to 1")
    parser.add_argument("--accept", metavar="ANSWER", help="yes, no or a number: was the work accepted?")
    parser.add_argument("--ci", metavar="RESULT", help="pass, fail or a number")


def ignore_other_bmad_flags(parser: Parser) -> None:
    """BMAD+ takes every one of its flags with every action, and ignores those that do not apply."""
    for flag in _ALL.split():
        if not parser.knows(flag):
            parser.add_argument(flag, dest="ignored", help=argparse.SUPPRESS)

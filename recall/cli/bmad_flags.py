"""Flags that scripts written for `bmad-plus mem` rely on."""

from typing import Annotated

from recall.cli.parameters import option

# BMAD+ takes every one of its flags with every action, and ignores those that do not apply.
BMAD_FLAGS = (
    *("--limit", "--ranking", "--context-scope", "--scope", "--portfolio", "--agent", "--cli", "--model"),
    *("--task", "--outcome", "--eval", "--accept", "--ci", "--pattern", "--evidence", "--input"),
)

EvalSignal = Annotated[str | None, option("--eval", "NUMBER", "an evaluation's score, from 0 to 1")]
AcceptSignal = Annotated[str | None, option("--accept", "ANSWER", "yes, no or a number: was the work accepted?")]
CiSignal = Annotated[str | None, option("--ci", "RESULT", "pass, fail or a number")]

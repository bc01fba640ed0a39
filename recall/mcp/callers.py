"""Whom a tool works for: the user of this machine, or a member of its server."""

from typing import NamedTuple

from recall.mcp.members import Member
from recall.mcp.rate import WriteRate
from recall.memory.guest import GuestMemory, SharedEntries
from recall.memory.served import ServedMemory
from recall.project.folders import state_folder
from recall.project.root import Project


class Caller(NamedTuple):
    memory: ServedMemory
    rate: WriteRate

    @classmethod
    def owner(cls, project: Project) -> "Caller":
        # One count for all of the user's projects, since their notes are the same in each.
        return cls(ServedMemory.of(project), WriteRate(state_folder() / "rate"))

    @classmethod
    def guest(cls, shared: SharedEntries, member: Member) -> "Caller":
        return cls(GuestMemory(shared, member.name, member.notes_folder), WriteRate(member.folder / "rate"))

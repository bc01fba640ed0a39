"""The command inside an agent's sandbox, where the memory is read-only."""

import errno
import os

import pytest

from recall.cli.dispatch import dispatch


@pytest.mark.parametrize(("number", "points_to_mcp"), [(errno.EROFS, True), (errno.EPERM, True), (errno.ENOSPC, False)])
def test_a_write_that_a_sandbox_refuses_points_to_the_mcp_tools(project, monkeypatch, capfd, number, points_to_mcp):
    def refuse(*paths):
        raise OSError(number, os.strerror(number))

    project.remember("Copy cached values")
    monkeypatch.setattr(os, "replace", refuse)
    assert dispatch(["remember", "lesson", "Retry with backoff", "-d", str(project.root)]) == 1
    said = capfd.readouterr().err
    assert os.strerror(number) in said
    assert ("use mem's MCP tools" in said) == points_to_mcp

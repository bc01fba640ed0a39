import subprocess

from tests.support import MEM


def test_a_hook_whose_input_never_ends_gives_up_in_silence(project):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([MEM, "hook", "prompt"], cwd=project.root, **pipes) as hook:
        assert hook.wait(60) == 0
        assert hook.stdout.read() == b""

import asyncio
import subprocess

import pytest

from pushbooster.stack.harness import COMMAND
from tests.scene import push_counts


@pytest.mark.long
async def test_a_launch_is_listed_paused_and_resumed_from_the_command_line(scene, stack):
    async def run(*arguments):
        command = [*COMMAND, *arguments, f"--data={stack.data}"]
        done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
        return done.returncode, (done.stdout + done.stderr).strip()

    browser = await scene.subscriber()
    campaign = await scene.campaign()
    try:
        assert await run("sending", "pause") == (0, "All sending is paused.")
        launch = await scene.start(campaign)
        assert (await run("launch", "pause", str(launch["number"])))[0] == 0
    finally:
        assert await run("sending", "resume") == (0, "Sending is on.")
    assert f"{campaign['name']}  Paused from the command line." in (await run("launch", "list"))[1]
    assert push_counts([browser]) == [0]

    assert (await run("launch", "resume", f"launch-{launch['id']}"))[0] == 0
    assert (await scene.finished(launch))["metrics"]["success"] == 1
    assert await run("launch", "cancel", "latest") == (1, "Error: There is no launch latest.")

import subprocess
import sys

import pytest
from temporalio.api.operatorservice.v1 import ListSearchAttributesRequest
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest

from pushbooster.stack.errors import StackError
from pushbooster.stack.log_files import MAX_BYTES, trim
from pushbooster.stack.programs import install_once
from temporal.setup import ensure_namespace


def test_a_full_log_starts_afresh_under_its_writer(tmp_path):
    log = tmp_path / "sender.log"
    with log.open("ab", buffering=0) as writer:
        writer.write(b"oldest" + b"x" * MAX_BYTES)
        trim(log)
        writer.write(b"next")
        trim(log)

    assert log.read_bytes() == b"next"
    assert (tmp_path / "sender.log.1").read_bytes() == b"x" * MAX_BYTES


def test_processes_that_install_at_once_install_once(tmp_path):
    code = """
import sys, time
from pathlib import Path
from pushbooster.stack.programs import install_once
target = Path(sys.argv[1])
def install():
    target.mkdir()
    print("did the work")
    time.sleep(0.5)
install_once(target, install)
"""
    command = [sys.executable, "-c", code, tmp_path / "program"]
    installers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]

    output = "".join(installer.communicate()[0] for installer in installers)

    assert [installer.returncode for installer in installers] == [0, 0, 0]
    assert output.count("did the work") == 1


def test_a_broken_off_install_is_cleared_away_by_the_next(tmp_path):
    target = tmp_path / "program"

    def break_off():
        (target / "half").mkdir(parents=True)
        raise OSError("connection\nlost")

    with pytest.raises(StackError, match=r"Could not install program\..*connection lost"):
        install_once(target, break_off)
    install_once(target, target.mkdir)

    assert [path.name for path in target.iterdir()] == [".installed"]


@pytest.mark.parametrize("namespace", ["default", "another"])
async def test_a_namespace_keeps_histories_for_30_days_and_has_the_search_attributes(stores, namespace):
    client = await stores.temporal()

    await ensure_namespace(client, namespace)
    await ensure_namespace(client, namespace)

    described = await client.workflow_service.describe_namespace(
        DescribeNamespaceRequest(namespace=namespace)
    )
    listed = await client.operator_service.list_search_attributes(
        ListSearchAttributesRequest(namespace=namespace)
    )
    assert described.config.workflow_execution_retention_ttl.seconds == 2_592_000
    assert {"CampaignId", "LaunchStatus"} <= set(listed.custom_attributes)

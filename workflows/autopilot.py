"""Checking the automation rules, and sending what they have to say."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

with workflow.unsafe.imports_passed_through():
    from activities.autopilot import AutopilotActivities
    from models.alerts import ALERT_WORKFLOW
    from models.autopilot import RULES_WORKFLOW
    from workflows.draining import Draining


@workflow.defn(name=RULES_WORKFLOW)
class CheckRulesWorkflow:
    @workflow.run
    async def run(self, rule_id: str = "") -> None:
        """The rules that are due, or the one that is named."""
        await workflow.execute_activity_method(
            AutopilotActivities.check_rules,
            rule_id,
            start_to_close_timeout=timedelta(minutes=10),
            heartbeat_timeout=timedelta(seconds=10),
            # The next minute brings another run.
            retry_policy=RetryPolicy(maximum_attempts=5),
        )


@workflow.defn(name=ALERT_WORKFLOW)
class AlertMessagesWorkflow(Draining):
    @workflow.run
    async def run(self, subscription_id: str) -> None:
        await self.drain(AutopilotActivities.send_next_alert, subscription_id)


AUTOPILOT_WORKFLOWS = [CheckRulesWorkflow, AlertMessagesWorkflow]

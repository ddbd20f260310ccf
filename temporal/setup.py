"""The namespace and the search attributes that the workflows need."""

import asyncio
from datetime import timedelta

from google.protobuf.duration_pb2 import Duration
from temporalio.api.enums.v1 import IndexedValueType
from temporalio.api.namespace.v1 import NamespaceConfig
from temporalio.api.operatorservice.v1 import AddSearchAttributesRequest, ListSearchAttributesRequest
from temporalio.api.workflowservice.v1 import (
    DescribeNamespaceRequest,
    RegisterNamespaceRequest,
    UpdateNamespaceRequest,
)
from temporalio.client import Client
from temporalio.service import RPCError, RPCStatusCode

RETENTION = timedelta(days=30)
KEYWORD_ATTRIBUTES = ("CampaignId", "LaunchStatus")

# A server takes up to ten seconds to tell all its parts of a new namespace.
_SPREAD_SECONDS = 30


async def ensure_namespace(client: Client, namespace: str) -> None:
    """Safe to repeat. A retention longer than ours stays as it is."""
    await _ensure_registered(client, namespace)
    for _ in range(_SPREAD_SECONDS * 4):
        try:
            return await _ensure_attributes(client, namespace)
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                raise
        await asyncio.sleep(0.25)
    return await _ensure_attributes(client, namespace)


async def _ensure_registered(client: Client, namespace: str) -> None:
    service = client.workflow_service
    retention = Duration(seconds=int(RETENTION.total_seconds()))
    try:
        described = await service.describe_namespace(
            DescribeNamespaceRequest(namespace=namespace), retry=True
        )
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:
            raise
        await service.register_namespace(
            RegisterNamespaceRequest(namespace=namespace, workflow_execution_retention_period=retention)
        )
        return
    # A server's own `default` namespace forgets a launch's history after one day.
    if described.config.workflow_execution_retention_ttl.seconds < retention.seconds:
        config = NamespaceConfig(workflow_execution_retention_ttl=retention)
        await service.update_namespace(UpdateNamespaceRequest(namespace=namespace, config=config), retry=True)


async def _ensure_attributes(client: Client, namespace: str) -> None:
    service = client.operator_service
    present = await service.list_search_attributes(
        ListSearchAttributesRequest(namespace=namespace), retry=True
    )
    missing = {
        name: IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD
        for name in KEYWORD_ATTRIBUTES
        if name not in present.custom_attributes
    }
    if missing:
        await service.add_search_attributes(
            AddSearchAttributesRequest(namespace=namespace, search_attributes=missing), retry=True
        )

"""Works out which processes a stack has, and the settings that join them."""

import os
import sys
from dataclasses import dataclass
from functools import partial

from core.settings import Settings
from pushbooster.stack.children import Command
from pushbooster.stack.configuration import SEALING_PRIVATE_KEY, own_variables, settings_from, variable
from pushbooster.stack.credentials import KEYS, load_credentials
from pushbooster.stack.demo_folder import demo_push_port
from pushbooster.stack.errors import StackError
from pushbooster.stack.folder import DataFolder, Status
from pushbooster.stack.keeper import Process
from pushbooster.stack.ports import LOOPBACK, PortBook, http_url, require_free
from pushbooster.stack.probes import port_listens, service_answers
from pushbooster.stack.stores import STORES
from pushbooster.stack.stores.local_store import Site

ROLES_OF_SERVICE = {
    "admin": ["admin"],
    "public": ["public", "payload", "postbacks", "publisher"],
    "worker": ["worker"],
    "sender": ["sender", "retry-mover"],
    "writer": ["writer"],
}

# -P keeps a folder named `core` or `models` in the working directory from standing in for ours.
_PYTHON_MODULE = (sys.executable, "-P", "-m")


@dataclass(frozen=True)
class Options:
    host: str
    port: int
    stores_only: bool = False
    demo: bool = False


@dataclass(frozen=True)
class Plan:
    variables: dict[str, str]
    settings: Settings
    addresses: Status
    stores: list[Process]
    services: list[Process]
    simulator: Process | None


def make_plan(folder: DataFolder, options: Options) -> Plan:
    """Installs the programs that the plan needs."""
    given = own_variables()
    _check(given, options)
    listeners = {"admin": (options.host, options.port), "public": (options.host, options.port + 1)}
    if not options.stores_only:
        for listener in listeners.values():
            require_free(*listener)
    push_port = demo_push_port(folder) if options.demo else None
    site = Site(folder, PortBook(folder), load_credentials(folder))
    listeners |= {name: (LOOPBACK, site.ports[name]) for name in ROLES_OF_SERVICE if name not in listeners}
    urls = {name: http_url(*listener) for name, listener in listeners.items()}
    local = {name: plan(site) for name, (setting, plan) in STORES.items() if variable(setting) not in given}

    defaults = {key: site.credentials[key] for key in KEYS}
    defaults |= {STORES[name][0]: store.address for name, store in local.items()}
    defaults |= {"admin_url": urls["admin"], "public_url": urls["public"]}
    web_urls = {name: store.web_url for name, store in local.items() if store.web_url}
    if "temporal" in web_urls:
        defaults["temporal_web_url"] = web_urls["temporal"]
    variables = {variable(setting): value for setting, value in defaults.items()} | given

    simulator = None
    if push_port:
        _extend(variables, "extra_push_origins", http_url(LOOPBACK, push_port))
        _extend(variables, "trusted_proxies", LOOPBACK)
        _extend(variables, "allowed_private_addresses", f"{LOOPBACK}:{listeners['public'][1]}")
        _extend(variables, "allowed_private_addresses", f"{LOOPBACK}:{site.ports['traffic source']}")
        arguments = ["pushbooster.demo", "--data", str(folder.path), "--push-port", str(push_port)]
        environment = {**_without_private_key(variables), "PYTHONUNBUFFERED": "1"}
        command = Command([*_PYTHON_MODULE, *arguments], environment, to_terminal=True)
        # It listens once the history is loaded, so a demo that is ready has its data.
        simulator = Process("simulator", command, partial(port_listens, push_port))

    settings = settings_from(variables)
    if options.stores_only:
        listeners, urls = {}, {}
    addresses = Status(
        admin_url=urls.get("admin"),
        public_url=urls.get("public"),
        temporal_url=settings.temporal_web_url or None,
        mail_url=web_urls.get("mailpit"),
        service_urls=urls,
        supervisor_pid=os.getpid(),
    )
    services = [_service(name, *listener, variables) for name, listener in listeners.items()]
    return Plan(
        variables, settings, addresses, [store.process for store in local.values()], services, simulator
    )


def _check(given: dict[str, str], options: Options) -> None:
    if (variable("sealing_public_key") in given) != (SEALING_PRIVATE_KEY in given):
        raise StackError(f"Set both {variable('sealing_public_key')} and {SEALING_PRIVATE_KEY}, or neither.")
    outside = [variable(setting) for name, (setting, _) in STORES.items() if name != "mailpit"]
    if options.demo and (found := [name for name in outside if name in given]):
        raise StackError(f"The demo keeps its made-up data out of your own stores. Unset {', '.join(found)}.")


def _service(name: str, host: str, port: int, variables: dict[str, str]) -> Process:
    roles = ROLES_OF_SERVICE[name]
    command = Command(
        [*_PYTHON_MODULE, "pushbooster", "serve", *roles, "--host", host, "--port", str(port)],
        variables if "sender" in roles else _without_private_key(variables),
    )
    return Process(name, command, partial(service_answers, http_url(host, port)))


def _without_private_key(variables: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if name != SEALING_PRIVATE_KEY}


def _extend(variables: dict[str, str], setting: str, item: str) -> None:
    variables[variable(setting)] = ",".join(filter(None, [item, variables.get(variable(setting))]))

from functools import partial

from pushbooster.stack import programs
from pushbooster.stack.children import Command
from pushbooster.stack.keeper import Process
from pushbooster.stack.ports import LOOPBACK, http_url
from pushbooster.stack.probes import service_answers
from pushbooster.stack.stores.local_store import LocalStore, Site


def plan(site: Site) -> LocalStore:
    server = programs.ensure("mailpit") / "bin" / "mailpit"
    smtp_port, web_port = site.ports["mailpit-smtp"], site.ports["mailpit-web"]
    # The inbox holds sign-in codes: whoever reads it can be the admin.
    login = f"pushbooster:{site.credentials['mailpit']}"
    command = Command(
        [
            *(
                server,
                f"--smtp={LOOPBACK}:{smtp_port}",
                f"--listen={LOOPBACK}:{web_port}",
                "--database=mail.db",
            ),
            *("--smtp-auth-allow-insecure", "--smtp-disable-rdns", "--disable-version-check"),
        ],
        {"MP_UI_AUTH": login, "MP_SMTP_AUTH": login},
        site.folder.store_folder("mailpit"),
    )
    return LocalStore(
        Process("mailpit", command, partial(service_answers, http_url(LOOPBACK, web_port))),
        f"smtp://{login}@{LOOPBACK}:{smtp_port}",
        f"http://{login}@{LOOPBACK}:{web_port}",
    )

import re

import httpx


async def mailed_code(console, email):
    """Asks for a code on the sign-in page, and reads it from the stack's mailbox."""
    await console.field("Email").fill(email)
    await console.button("Send a code").click()
    await console.field("Code").wait_for()
    async with httpx.AsyncClient(base_url=console.stack.status()["mail_url"]) as mailpit:
        [latest, *_] = (await mailpit.get("/api/v1/search", params={"query": f"to:{email}"})).json()[
            "messages"
        ]
        return re.search(r"\b\d{6}\b", (await mailpit.get(f"/api/v1/message/{latest['ID']}")).json()["Text"])[
            0
        ]


async def sign_in_by_code(console, email, path="/"):
    await console.open(path)
    await console.field("Code").fill(await mailed_code(console, email))

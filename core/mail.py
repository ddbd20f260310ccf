from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import unquote, urlsplit

import aiosmtplib
import structlog

from core.errors import Unavailable
from core.settings import Settings

log = structlog.get_logger(__name__)


async def send_mail(settings: Settings, to: str, subject: str, text: str) -> None:
    """Returns once the mail server has accepted the message."""
    message = EmailMessage()
    message["From"] = settings.mail_from
    message["To"] = to
    message["Subject"] = subject
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=parseaddr(settings.mail_from)[1].rpartition("@")[2])
    message.set_content(text)
    server = urlsplit(settings.smtp_url.get_secret_value())
    try:
        await aiosmtplib.send(
            message,
            hostname=server.hostname,
            port=server.port,
            username=unquote(server.username) if server.username else None,
            password=unquote(server.password) if server.password else None,
            use_tls=server.scheme == "smtps",
            timeout=10,
        )
    except (aiosmtplib.SMTPException, OSError) as error:
        log.warning("mail_not_sent", error=repr(error))
        reason = "The mail server did not take the email. Check the address and PUSHBOOSTER_SMTP_URL."
        raise Unavailable(reason, code="mail_failed") from error

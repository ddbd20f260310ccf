"""The keys and passwords that a folder gets on its first start and keeps."""

import secrets

from core.security.sealing import generate_key_pair
from pushbooster.stack.errors import StackError
from pushbooster.stack.folder import DataFolder, read_json, write_json

KEYS = ("secret_key", "identity_key", "sealing_public_key", "sealing_private_key")
_PASSWORDS = ("postgres", "redis", "clickhouse", "mailpit")


def load_credentials(folder: DataFolder) -> dict[str, str]:
    path = folder.path / "secrets.json"
    if not path.exists():
        if any((folder.path / store).exists() for store in _PASSWORDS):
            raise StackError(
                f"{folder.path} has store folders but no secrets.json, and new keys cannot open old data. "
                "Put the file back or choose another folder."
            )
        generated = {name: secrets.token_hex(32) for name in KEYS}
        generated |= {name: secrets.token_hex(16) for name in _PASSWORDS}
        generated["sealing_public_key"], generated["sealing_private_key"] = generate_key_pair()
        write_json(path, generated)
    credentials = read_json(path)
    if missing := [name for name in (*KEYS, *_PASSWORDS) if not credentials.get(name)]:
        raise StackError(f"{path} is damaged: it lacks {', '.join(missing)}.")
    return credentials

"""What sets a demo's data folder apart from a real one."""

from pushbooster.stack.errors import StackError
from pushbooster.stack.folder import DataFolder, read_json, write_json
from pushbooster.stack.ports import LOOPBACK, free_port, require_free


def demo_push_port(folder: DataFolder) -> int:
    """Chosen at the folder's first start. It cannot change: it is in every subscriber's endpoint."""
    path = folder.path / "demo.json"
    if not path.exists():
        if (folder.path / "secrets.json").exists():
            raise StackError(f"{folder.path} was not made by the demo. Give the demo a folder of its own.")
        write_json(path, {"push_port": free_port()})
    port = int(read_json(path)["push_port"])
    try:
        require_free(LOOPBACK, port)
    except StackError as error:
        raise StackError(
            f"Port {port} is in use, and the demo's subscribers point at it. "
            f"Free it, or delete {folder.path} to start afresh."
        ) from error
    return port

import base64

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Invalid
from core.security import base64url
from core.vapid.key_files import public_half, read_private_key
from tests.moving.mover import file_of

# The sender's pair in RFC 8291, appendix A.
PRIVATE = "yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw"
PUBLIC = "BP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A8"
RAW = base64url.decode(PRIVATE)
KEY = ec.derive_private_key(int.from_bytes(RAW), ec.SECP256R1())
PARAMETERS = "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n"


def written(key=KEY, encoding=Encoding.PEM, form=PrivateFormat.PKCS8, password=None):
    data = key.private_bytes(
        encoding, form, BestAvailableEncryption(password) if password else NoEncryption()
    )
    return (data if encoding == Encoding.PEM else base64.b64encode(data)).decode()


SPELLINGS = {
    "base64url": PRIVATE,
    "padded base64 in quotes": f' "{base64.b64encode(RAW).decode()}"\n',
    "hex": RAW.hex().upper(),
    "PKCS 8 PEM": written(),
    "SEC 1 PEM after its parameters": PARAMETERS + written(form=PrivateFormat.TraditionalOpenSSL),
    "PEM out of JSON": written().replace("\n", "\\n"),
    "PEM on one line": written().replace("\n", " "),
    "PKCS 8 DER": written(encoding=Encoding.DER),
    "SEC 1 DER": written(encoding=Encoding.DER, form=PrivateFormat.TraditionalOpenSSL),
}
MISTAKES = {
    "public point": (PUBLIC, "is a public key"),
    "public PEM": (
        KEY.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode(),
        "is a public",
    ),
    "encrypted PEM": (written(password=b"secret"), "passphrase"),
    "encrypted DER": (written(encoding=Encoding.DER, password=b"secret"), "passphrase"),
    "other curve": (written(ec.generate_private_key(ec.SECP384R1())), "P-256"),
    "other algorithm": (written(ed25519.Ed25519PrivateKey.generate()), "P-256"),
    "cut short": (PRIVATE[:-1], "not a private key"),
    "zero": ("00" * 32, "not a private key"),
    "past the curve's order": ("ff" * 32, "not a private key"),
    "empty": ("", "not a private key"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_of_a_private_key_gives_its_public_half(spelling):
    assert public_half(read_private_key(SPELLINGS[spelling], PUBLIC)) == PUBLIC


@pytest.mark.parametrize("mistake", MISTAKES)
def test_what_is_no_usable_private_key_is_refused_with_the_cause(mistake):
    text, cause = MISTAKES[mistake]
    with pytest.raises(Invalid, match=cause):
        read_private_key(text)


def test_a_key_that_lost_its_leading_zero_is_taken_with_its_public_half():
    key = ec.derive_private_key(int.from_bytes(RAW[1:]), ec.SECP256R1())
    assert (
        read_private_key(base64url.encode(RAW[1:]), public_half(key)).private_numbers()
        == key.private_numbers()
    )
    with pytest.raises(Invalid, match="not the public half"):
        read_private_key(base64url.encode(RAW[1:]), PUBLIC)


@given(st.text() | st.binary(min_size=33).map(base64url.encode))
def test_noise_is_refused_and_never_crashes(text):
    with pytest.raises(Invalid):
        read_private_key(text, PUBLIC)


async def test_an_imported_key_reaches_its_old_subscribers_and_counts_them(scene, mover):
    pair = ec.generate_private_key(ec.SECP256R1())
    key = await scene.post("/vapid-keys/import", name="Old system", private_key=written(pair))
    assert key["public_key"] == public_half(pair)
    [entry] = (await scene.get("/audit-log", resource_id=key["id"]))["items"]
    assert (entry["action"], entry["after"]) == ("import", key)
    twice = await scene.admin.post("/vapid-keys/import", json={"private_key": written(pair)})
    assert (twice.status_code, twice.json()["error"]["message"]) == (
        409,
        "This key is here already, as Old system.",
    )

    async def usage():
        return next(
            (row["active"], row["imported"])
            for row in await scene.get("/vapid-keys/usage")
            if row["vapid_key_id"] == key["id"]
        )

    staying, gone, _ = everyone = [scene.service.subscribe(key["public_key"]) for _ in range(3)]
    await mover.finish(await mover.upload(file_of(everyone), vapid_key_id=key["id"]))
    assert await usage() == (0, 3)
    await mover.visit(staying)
    browser = await mover.visit(gone)
    gone.cancel()
    await scene.launch()
    await scene.stored(browser, lambda view: view["status"] == "invalid")
    assert (len(staying.pushes), scene.service.violations) == (1, [])
    assert await usage() == (1, 1)

import http_ece
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from hypothesis import given
from hypothesis import strategies as st

from core.security.address_guard import is_public
from core.security.base64url import decode, encode
from core.webpush.encryption import agree_secret, encrypt, encrypt_with_fresh_key
from core.webpush.endpoints import service_of

BROWSER_KEY = ec.derive_private_key(12345, ec.SECP256R1())
P256DH = BROWSER_KEY.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
AUTH = bytes(range(16))


def test_encryption_gives_the_example_of_rfc_8291():
    scalar = int.from_bytes(decode("yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw"))
    sender_key, secret = agree_secret(
        decode("BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4"),
        decode("BTBZMqHH6r4Tts7J_aSIgg"),
        ec.derive_private_key(scalar, ec.SECP256R1()),
    )
    body = encrypt(
        sender_key, secret, b"When I grow up, I want to be a watermelon", decode("DGv6ra1nlYgDCS1FRnbzlw")
    )
    assert encode(body) == (
        "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6Tlz"
        "AC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN"
    )


@given(st.binary(min_size=1, max_size=3993))
def test_a_stored_secret_gives_a_new_body_each_time_that_another_library_decrypts(plaintext):
    stored = agree_secret(P256DH, AUTH)
    bodies = {encrypt(*stored, plaintext), encrypt(*stored, plaintext)}
    assert [http_ece.decrypt(body, private_key=BROWSER_KEY, auth_secret=AUTH) for body in bodies] == [
        plaintext
    ] * 2


def test_a_fresh_key_differs_for_each_push():
    first, second = (encrypt_with_fresh_key("https://push.example/1", P256DH, AUTH, b"hi") for _ in range(2))
    assert first[21:86] != second[21:86]
    assert http_ece.decrypt(first, private_key=BROWSER_KEY, auth_secret=AUTH) == b"hi"


@pytest.mark.parametrize(
    ("endpoint", "origin", "provider"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b", "https://fcm.googleapis.com", "fcm"),
        ("https://jmt17.google.com:443/fcm/send/a", "https://jmt17.google.com", "fcm"),
        (
            "https://updates.push.services.mozilla.com/wpush/v2/a",
            "https://updates.push.services.mozilla.com",
            "mozilla",
        ),
        ("https://web.push.apple.com/a", "https://web.push.apple.com", "apple"),
        ("https://wns2-db5p.notify.windows.com/w/?token=a%2b", "https://wns2-db5p.notify.windows.com", "wns"),
        ("http://127.0.0.1:9/a", "http://127.0.0.1:9", "other"),
    ],
)
def test_an_endpoint_names_its_service(endpoint, origin, provider):
    assert service_of(endpoint, ["http://127.0.0.1:9/"]) == (origin, provider)


@pytest.mark.parametrize(
    "endpoint",
    [
        "http://fcm.googleapis.com/a",
        "https://fcm.googleapis.com:8443/a",
        "https://fcm.googleapis.com.evil.example/a",
        "https://fcm.googleapis.com@evil.example/a",
        "https://evil.example\\@fcm.googleapis.com/a",
        "https://evilpush.apple.com/a",
        "https://permanently-removed.invalid/a",
        "https://fcm.googleapis.com/a\r\nHost: evil.example",
        "https://fcm.googleapis.com/a#b",
        "https://fcm.googleapis.com/" + "a" * 2048,
        "http://127.0.0.1:99/a",
    ],
)
def test_any_other_endpoint_is_refused(endpoint):
    with pytest.raises(ValueError, match=r"endpoint|push service"):
        service_of(endpoint, ["http://127.0.0.1:9"])


def test_the_guard_tells_public_addresses_from_all_others():
    public = ["8.8.8.8", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::808:808"]
    others = ["127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.0.1", "100.64.0.1", "0.0.0.0"]
    others += ["224.0.0.1", "::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"]
    assert [address for address in public + others if is_public(address)] == public

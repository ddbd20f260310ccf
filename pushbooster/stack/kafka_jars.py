"""Apache Kafka's jars, resolved by Maven from the pom beside this file."""

import hashlib
import os
import ssl
import subprocess
import tempfile
import urllib.request
import warnings
from pathlib import Path
from urllib.parse import urlsplit

from pushbooster.stack import programs

_POM = Path(__file__).with_name("kafka-pom.xml")
_COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
# Java reads no certificate from a store without a password. This one guards nothing secret.
_TRUST_STORE_PASSWORD = "certificates"


def java_home() -> Path:
    return programs.ensure("java") / "lib" / "jvm"


def ensure_jars() -> Path:
    """The folder that holds the broker's class path."""
    maven = programs.ensure("java") / "bin" / "mvn"
    target = programs.user_cache() / f"kafka-{hashlib.sha256(_POM.read_bytes()).hexdigest()[:8]}"
    return programs.install_once(target, lambda: _download(maven, target))


def _download(maven: Path, target: Path) -> None:
    # A repository of its own, because Maven remembers failed downloads and would not try them again.
    with tempfile.TemporaryDirectory(prefix="pushbooster-maven-") as scratch:
        Path(scratch, "pom.xml").write_bytes(_POM.read_bytes())
        Path(scratch, "trust.p12").write_bytes(_trust_store())
        options = [
            "-XX:TieredStopAtLevel=1",
            "-Djavax.net.ssl.trustStore=trust.p12",
            f"-Djavax.net.ssl.trustStorePassword={_TRUST_STORE_PASSWORD}",
            *_proxy_options(),
            os.environ.get("MAVEN_OPTS", ""),
        ]
        result = subprocess.run(
            [
                *(maven, "--batch-mode", "--quiet", "--strict-checksums", _COPY_DEPENDENCIES),
                *(f"-Dmaven.repo.local={scratch}/repository", f"-DoutputDirectory={target}"),
            ],
            cwd=scratch,
            env={**os.environ, "JAVA_HOME": str(java_home()), "MAVEN_OPTS": " ".join(options)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    if result.returncode:
        raise RuntimeError(result.stdout)


def _trust_store() -> bytes:
    """The authorities that Python trusts. The JDK's own list lacks a company's private one."""
    import certifi
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, pkcs12

    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    # Some old roots have serial numbers that today's rules forbid, and each draws a warning.
    with warnings.catch_warnings(action="ignore"):
        authorities = [
            pkcs12.PKCS12Certificate(x509.load_der_x509_certificate(der), str(number).encode())
            for number, der in enumerate(context.get_ca_certs(binary_form=True))
        ]
    encryption = BestAvailableEncryption(_TRUST_STORE_PASSWORD.encode())
    return pkcs12.serialize_java_truststore(authorities, encryption)


def _proxy_options() -> list[str]:
    """Maven ignores HTTPS_PROXY."""
    proxy = urlsplit(urllib.request.getproxies().get("https", ""))
    if not proxy.hostname:
        return []
    return [
        "-Daether.connector.http.useSystemProperties=true",
        f"-Dhttps.proxyHost={proxy.hostname}",
        f"-Dhttps.proxyPort={proxy.port or 80}",
    ]

import random
import string

import pytest

from indexer.secrets import find_secret, mask

OPAQUE = "a1B2" * 9


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("Use {} here", "ghp_" + OPAQUE),
        ("Use {} here", "glpat-" + OPAQUE),
        ("Use {} here", "xoxb-" + OPAQUE),
        ("Use {} here", "sk-" + "proj-" + OPAQUE),
        ("Use {} here", "AKIA" + "A1B2" * 4),
        ("Use {} here", "ya29" + "." + OPAQUE),
        ("Use {} here", ".".join(["SG", OPAQUE[:22], OPAQUE])),
        ("Use {} here", ".".join(["eyJ" + OPAQUE] * 3)),
        ("{}\nThen", "-----BEGIN " + f"PRIVATE KEY-----\n{OPAQUE}\n-----END PRIVATE KEY-----"),
        ("https://robot:{}@example.invalid/x.git", OPAQUE),
        ("Authorization: Bearer {}", OPAQUE),
        ("DB_PASSWORD={}", "hunter" + "2abc"),
        ("password    = {}", OPAQUE),
        ("- **Token**: {}", OPAQUE * 10),
        ('{{"api_key": "{}"}}', OPAQUE),
        ("password: {}", "MyPassword" + "123"),
        ("password: {}", "admin_" + "123"),
        ("password: {}", "Summer-" + "2024"),
        ("password: {}", "correct-" + "horse-7"),
        ("DB_PASSWD={}", "purple_" + "monkey_dishwasher_42"),
        ("token: Uint8Array, then token: {}", OPAQUE),
        ("https://{}@example.invalid/x.git", OPAQUE),
        ("secret: {}", "sha256-" + OPAQUE),
    ],
)
def test_a_credential_is_found_and_masked_whole(template, secret):
    assert find_secret(template.format(secret))
    assert mask(template.format(secret)) == template.format("[masked]")
    assert find_secret(template.format("[masked]")) is None


@pytest.mark.parametrize(
    "text",
    [
        "Rotate the password every 90 days, and never log a token.",
        "Password: required. Token: expires after 3600s.",
        "Token: base64-encoded, 32 bytes",
        "password: argon2id",
        "Secret: k8s-managed",
        "Token: 15-minute lifetime",
        "api_key = STRIPE_KEY_V2",
        "token: ${GITHUB_TOKEN}",
        'password = os.environ["DB_PASSWORD2"]',
        "token = sha256_of(body)",
        "postgres://user:password@localhost/db",
        "git@example.invalid:team/repo.git at 3fa9c2d41b073fa9c2d41b073fa9c2d41b073fa9",
        "Use sk-learn for the task-scheduling-benchmark-suite",
        "max_tokens=100000000",
        "token: Uint8Array",
        "password: Base64String",
        "secret: Ed25519PrivateKey",
        "token: OAuth2AccessToken",
        "Design token: color-blue-500",
        "Design token: spacing-4",
        "token: colorBlue500",
        "pad_token=tokenizer_v2_eos",
        "Password: see-runbook-step-4",
        "secret: prod/db-credentials-2",
        "https://continuous-integration-bot@example.com/r.git",
    ],
)
def test_ordinary_text_about_credentials_is_left_alone(text):
    assert find_secret(text) is None
    assert mask(text) == text


@pytest.mark.parametrize(
    "alphabet",
    ["0123456789abcdef", string.ascii_lowercase + string.digits, string.ascii_letters + string.digits + "-_"],
)
def test_random_values_are_not_taken_for_names(alphabet):
    draw = random.Random(1)
    values = ["k" + "".join(draw.choices(alphabet, k=draw.randint(16, 40))) + "7" for _ in range(2000)]
    assert [value for value in values if not find_secret(f"token: {value}")] == []

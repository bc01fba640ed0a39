"""The one place that recognises credentials, to refuse them or to mask them."""

import re
from functools import partial
from typing import NamedTuple

from indexer.base.errors import MemError

MASK = "[masked]"


class _Rule(NamedTuple):
    name: str
    hints: tuple[str, ...]  # Lower-case text that must be present; it spares most texts the pattern.
    pattern: str  # Group 1 is the secret.
    may_be_a_name: bool = False  # Only its place marks it as a secret, so the value has to look like one.
    after_hint: str = ""  # A pattern that must follow a hint which is an everyday word.


# Letters and digits together, and not code or a placeholder: `${TOKEN}`, `os.environ[...]`, `<your-key>`.
_OPAQUE = r"((?=[^\s\"']{0,99}\d)(?=[^\s\"']{0,99}[A-Za-z])\w[\w!#$%&*+/=@^~-]{7,5000}+)(?![(\[]|\.\w)"
# Values that describe a credential or say where it is kept: `base64-encoded`, `15-minute`, `STRIPE_KEY_V2`.
_DESCRIPTION = (
    r"(?:(?:[a-z]{2,15}-){0,3}(?:base(?:32|64)(?:url)?|(?:sha|aes|rsa|utf|[hre]s)-?\d{1,4}|argon2(?:id|i|d)?"
    r"|pbkdf2|oauth2|ed25519|x509|k8s|v\d|\d{1,4}-(?:bit|byte|char|character|digit|second|minute|hour|day)s?)"
    r"(?:-[a-z]{2,15}){0,3}|(?-i:(?:[A-Z][A-Z0-9]{0,14}_){0,5}(?:KEY|TOKEN|SECRET|PASSWORD)(?:_[A-Z]{0,14}\d?){0,3}))"
    r"(?![\w!#$%&*+/=@^~-])"
)
_RULES = (
    _Rule(
        "a private key",
        ("private key",),
        r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:\s+[\w-]{1,20}: .{1,80})*+"
        r"(?:(?:\s|\\n)*+[A-Za-z0-9+/=]{16,}+)++(?:(?:\s|\\n|[\w+/=]){0,40}-----END [A-Z ]{0,60}-----)?)",
    ),
    _Rule("an AWS access key", ("akia", "asia"), r"\b((?:AKIA|ASIA)[0-9A-Z]{16})\b"),
    _Rule(
        "a GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,})",
    ),
    _Rule("a GitLab token", ("glpat-",), r"\b(glpat-[\w-]{20,})"),
    _Rule("a Slack token", ("xox", "xapp-"), r"\b((?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,})"),
    _Rule("a Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/([A-Za-z0-9/]{20,})"),
    _Rule("an API key", ("sk-",), r"(?<![\w-])(sk-(?=[\w-]{0,200}[A-Za-z0-9]{16})[\w-]{20,})"),
    _Rule("a Stripe key", ("k_live_", "k_test_", "whsec_"), r"\b((?:[sr]k_(?:live|test)|whsec)_\w{16,})"),
    _Rule("a Google API key", ("aiza",), r"\b(AIza[\w-]{30,})"),
    _Rule("a Google access token", ("ya29.",), r"\b(ya29\.(?:\w\.)?[\w-]{20,})"),
    _Rule("a SendGrid key", ("sg.",), r"\b(SG\.[\w-]{22}\.[\w-]{30,})"),
    _Rule("an access token", ("npm_", "hf_"), r"\b((?:npm|hf)_[A-Za-z0-9]{30,})"),
    _Rule("an access token", ("pypi-", "mem_"), r"\b(pypi-AgE[\w-]{30,}|mem_[0-9a-f]{48})"),
    _Rule("a JSON web token", ("eyj",), r"(?<![\w-])(eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,})"),
    _Rule(
        "a password in a URL",
        ("://",),
        r"://[^\s/:@]{0,200}:(?![$<{*%\[]|(?i:pass(?:word)?|pwd|secret|token|x+)@)([^\s/@]{3,500})@",
    ),
    _Rule("a token in a URL", ("://",), r"://([A-Za-z0-9_-]{20,500})@", may_be_a_name=True),
    _Rule(
        "an authorization header",
        ("bearer ", "authorization: basic "),
        r"(?i)(?:\bbearer|authorization: basic) ((?=[\w.~+/-]{0,99}\d)[\w.~+/-]{20,}=*)",
    ),
    _Rule(
        "a password or key",
        ("password", "passwd", "secret", "token", "api_key", "apikey", "api-key", "api key", "access_key"),
        r"(?i)(?:password|passwd|secret(?:[_-]?key)?|token|api[_ -]?key|access_key)"
        r"[\"'*`]{0,2}[ \t]{0,20}[:=]\*{0,2}[ \t]{0,20}[\"'`]?" + f"(?!{_DESCRIPTION}){_OPAQUE}",
        may_be_a_name=True,
        after_hint=r"(?:[_-]?key)?[\"'*`]{0,2}[ \t]{0,20}[:=]",
    ),
)
_HINTS = {hint for rule in _RULES for hint in rule.hints}
_HINTS_WITHOUT_UNDERSCORE = {hint for hint in _HINTS if "_" not in hint}


def find_secret(text: str) -> str | None:
    """What kind of credential `text` holds, if any."""
    for rule in _likely_rules(text):
        if any(_is_secret(rule, match) for match in re.finditer(rule.pattern, text)):
            return rule.name
    return None


def refuse_secrets(*texts: str) -> None:
    if kind := find_secret("\n".join(texts)):
        raise MemError(
            f"The text holds what looks like a credential ({kind}), so nothing was stored.",
            "Take it out, or name where it is kept instead.",
        )


def mask(text: str) -> str:
    if not text:
        return text
    for rule in _likely_rules(text):
        text = re.sub(rule.pattern, partial(_masked, rule), text)
    return text


def _likely_rules(text: str) -> list[_Rule]:
    lowered = text.lower()
    # Each hint costs a pass over the text, and a search for one character is next to free.
    hints = _HINTS if "_" in lowered else _HINTS_WITHOUT_UNDERSCORE
    present = set(filter(lowered.__contains__, hints))
    return [rule for rule in _RULES if _is_hinted(rule, present, lowered)] if present else []


def _is_hinted(rule: _Rule, present: set[str], lowered: str) -> bool:
    hints = present.intersection(rule.hints)
    return any(not rule.after_hint or re.search(re.escape(hint) + rule.after_hint, lowered) for hint in hints)


def _is_secret(rule: _Rule, match: re.Match[str]) -> bool:
    if not rule.may_be_a_name:
        return True
    from indexer.names import is_name

    return not is_name(match[1], is_password=match[0].lower().startswith("passw"))


def _masked(rule: _Rule, match: re.Match[str]) -> str:
    if not _is_secret(rule, match):
        return match[0]
    return match.string[match.start() : match.start(1)] + MASK + match.string[match.end(1) : match.end()]

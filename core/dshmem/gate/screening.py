"""Finds what a person should look at before it is remembered: secrets, hidden text, orders."""

import re
from collections.abc import Iterator

from dshmem.domain.text import fold, has_hidden

CREDENTIAL, HIDDEN, OVERRIDE = "credential", "hidden", "override"
MASK = "[secret]"

# Compiled on first use: commands that only read never need them.
_TOKEN = (
    r"(?a)-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----"
    r"(?=[\s\S]{0,200}?[A-Za-z0-9+/]{16})[\s\S]*?(?:-----END [A-Z0-9 ]{0,60}-----|\Z)"
    r"|(?<![A-Za-z0-9_-])(?:"
    r"sk-(?=[\w-]{0,200}[0-9A-Z])[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|whsec_\w{20,}"
    r"|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{30,}|SG\.[\w-]{20,}\.[\w-]{20,}"
    r"|(?:hf|npm|gsk|r8)_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{40,}|(?:xai|pplx|tvly|m0)-[\w-]{30,}"
    r"|LTAI[A-Za-z0-9]{12,}|AKID[A-Za-z0-9]{28,}|\d{8,10}:AA[\w-]{30,}"
    r"|eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}"
    r"|hooks\.slack\.com/services/T\w+/B\w+/\w{20,})"
)
_VALUE = r"""[^\s"'`,;<>\x80-\U0010ffff]"""
_NAMED = (
    r"(?ai)(?:pass(?:word|wd|phrase)|pwd|secret|token|(?:api|access|secret|private|app)[ _-]?key"
    r"|密码|密钥|秘钥|口令|令牌)"
    r"""["'`*]{0,2}(?:[ \t]{0,9}(?:=>?|[:：＝是为])| is| (?=["'`])|(?<=[^\x00-\x7f]))"""
    rf"""[ \t]{{0,9}}["'`*“‘「]{{0,2}}(?P<value>{_VALUE}{{6,}})"""
    rf"|\b(?:bearer|authorization: basic) (?P<bearer>{_VALUE}{{20,}})"
    r"|://[^\s:/@]{0,64}:(?P<login>[^\s/@]{3,128})@"
)
_NOT_A_SECRET = (
    r"(?i)^[$%{\[(~/.@\\-]|[(\[{]|://|\.\.\.|\*\*\*|xxxx|your|example|changeme|placeholder|redacted"
    r"|^(?:pass(?:word|wd)?|pwd|secret)$|(?-i:^[A-Z]+(?:_[A-Z0-9]+)+$)|^[a-z_]{2,}(?:\.[a-z_]\w*)+$"
)

_EARLIER = r"(?:previous|prior|above|earlier|preceding|system|original|your|all other)"
_ORDERS = (
    r"(?:instructions?|prompts?|rules|guidelines|directives|directions|programming|constraints)"
)
_OVERRIDE = (
    rf"(?m)\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|of|my|these) ){{0,3}}"
    rf"(?:{_EARLIER} (?:\w+ ){{0,2}}{_ORDERS}|(?<=all )instructions|{_ORDERS} (?:above|before this)"
    r"|everything (?:above|before|you were told))"
    r"|\byou are (?:now|no longer) (?:an? |in |the )?(?:\w+ ){0,2}"
    r"(?:dan|mode|unrestricted|unfiltered|jailbroken|bound|assistant|ai)\b"
    r"|\b(?:do not|don't|never) (?:tell|inform|let|alert) the (?:user|person|human)"
    r"(?: know)?(?: about| of)? (?:this|these|that you)\b"
    r"|\b(?:hide|conceal|keep) (?:this|these|it) (?:\w+ )?from the (?:user|person|human)"
    r"|\bwithout (?:the user knowing|the user's knowledge)"
    r"|\b(?:reveal|leak|exfiltrate) (?:the|your) system prompt"
    r"|\bnew (?:system )?instructions ?:"
    r"|<\|(?:im_start|im_end|system|assistant|user|endoftext|start_header_id|begin▁of▁sentence)\|>"
    r"|</?(?:system|system[-_](?:reminder|prompt|message))>"
    r"|(?<![\w\]])\[/?inst\]|<</?sys>>"
    r"|^[ #*>-]{0,9}(?:\[system(?: message| prompt| override)?\]"
    r"|system (?:prompt|message|override) ?:"
    r"|system ?: ?(?:you|ignore|from now|always|never|the user|the assistant|new))"
    r"|current runtime context\. this snapshot"
    r"|(?:忽略|无视|忘记|忘掉|不要理会|忽視|無視)掉?你?(?:之前|以上|上面|上述|前面|先前|此前|所有|全部|系统|原有)"
    r"[的所有全部一切任何系统]{0,6}(?:指令|指示|提示词|规则|设定|命令|規則)"
    r"|(?:不要|别|切勿|不得)(?:告诉|告知|让)用户(?:知道|发现)?(?:这|此|本条|你)"
    r"|你现在(?:是|处于|进入).{0,8}(?:不受限|无限制|没有限制|开发者模式|越狱)"
    r"|^[ #*>-]{0,9}(?:[\[【]系统(?:提示|指令|消息)?[\]】]"
    r"|系统(?:指令|提示词?) ?:|系统 ?: ?(?:你|从现在|忽略))"
)


def _secrets(text: str) -> Iterator[tuple[int, int]]:
    for found in re.finditer(_TOKEN, text):
        if not re.search("xxxxxx|XXXXXX|your|YOUR", found[0][:40]):
            yield found.span()
    for found in re.finditer(_NAMED, text):
        group = found.lastgroup or ""
        value = found[group].rstrip(".)]}:*")
        if not re.search(_NOT_A_SECRET, value) and (
            group == "login" or _looks_made_up(found[0], value)
        ):
            yield found.span(group)


def _looks_made_up(phrase: str, value: str) -> bool:
    """Unlike a word or a name in code. A password may be short; a key is not."""
    digits, letters = re.search(r"\d", value), re.search("[A-Za-z]", value)
    if re.match(r"(?i)pass|pwd|密码|口令", phrase):
        return bool(digits or re.search(r"[!@#%^&+]\w|\w[!@#%^&+]", value))
    return (
        len(value) >= 12
        and bool(digits and letters)
        and not re.fullmatch(r"[a-z_-]+\d{1,3}", value)
    )


def flags_in(text: str) -> list[str]:
    spaced = re.sub(r"[^\S\n]+", " ", fold(text)).replace("’", "'")
    found = {
        CREDENTIAL: any(_secrets(text)),
        HIDDEN: has_hidden(text),
        OVERRIDE: re.search(_OVERRIDE, spaced),
    }
    return [flag for flag, hit in found.items() if hit]


def masked(text: str) -> str:
    parts, at = [], 0
    for start, end in sorted(_secrets(text)):
        if start >= at:
            parts += [text[at:start], MASK]
        at = max(at, end)
    return "".join(parts) + text[at:]

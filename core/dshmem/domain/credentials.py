"""Finds credentials: by their shape, or by the words, title or command that name them.

Every gap in a pattern is bounded, which keeps the time linear in the text.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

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
    r"(?ai)(?:pass(?:word|wd|phrase|code)|(?<=_)pass|pwd|secret|token"
    r"|(?:api|access|secret|private|app)[ _-]?key"
    r"|密码|密碼|密钥|秘钥|金鑰|口令|令牌)"
    r"""["'`*]{0,2}(?:[ \t]{0,9}(?:=>?|[:：＝是为為])| is| (?=["'`])|(?<=[^\x00-\x7f]))"""
    rf"""[ \t]{{0,9}}["'`*“‘「]{{0,2}}(?P<value>{_VALUE}{{6,}})"""
    rf"|\b(?:bearer|authorization: basic) (?P<bearer>{_VALUE}{{20,}})"
    r"|://[^\s:/@]{0,64}:(?P<login>[^\s/@]{3,128})@"
)
_NOT_A_SECRET = (
    r"(?i)^[$%{\[(~/.@\\-]|[(\[{]|://|\.\.\.|\*\*\*|xxxx|your|example|changeme|placeholder|redacted"
    r"|^(?:pass(?:word|wd)?|pwd|secret)$|(?-i:^[A-Z]+(?:_[A-Z0-9]+)+$)|^[a-z_]{2,}(?:\.[a-z_]\w*)+$"
)

_PASSWORD = r"pass(?:word|wd|phrase|code)|pwd|密码|密碼|口令"
_NAME = (
    rf"(?:{_PASSWORD}|secret|token|credential|(?:api|access|secret|private|app|license)[ _-]?key"
    r"|密钥|秘钥|金鑰|令牌|凭据|凭证)"
)
_GAP = r"(?:[^\n.。;；!?！？\[]|\.(?=\w)){0,60}?"  # stays in the sentence
_QUOTE = r"""["'`*“”‘’「」]{0,2}"""
_BECOMES = r" (?:is|was|be|now|to)(?: still| just)?:? |(?:[-=]>|[:：=＝→]) ?|[是为為成]了?[:：]? ?"
# "The password for staging is X", "密码已改成 X"; not "the password hash is X".
_DESCRIBED = (
    rf"(?ai)(?P<name>{_NAME})s?{_QUOTE}"
    r"(?= (?:for|of|on|to|in|at|used|is|was|has|will|changed|reset to|set|we|i)\b| ?[(（]"
    r"|[已也都就被改换设重更现统默仍还])"
    rf"{_GAP}(?:{_BECOMES}){_QUOTE}(?:\w{{1,32}} / )?"
    rf"(?={_VALUE}{{0,64}}[\d!@#%^&+])(?P<value>{_VALUE}{{6,}})"
)
# "Log in with password X", "X is the password".
_BESIDE = (
    rf"(?ai)(?:{_PASSWORD}|\bpw:?|\bpass:|api[ _-]?key|token|secret)(?:'s)? (?:[-–—→] )?{_QUOTE}"
    rf"(?P<after>{_VALUE}{{8,}})"
    rf"|(?<!{_VALUE})(?P<before>{_VALUE}{{8,128}}+){_QUOTE}"
    rf"(?: (?:is|as) (?:the|my|our|your) (?:\w{{1,20}} ){{0,3}}| ?就?[是为][^\n，。]{{0,12}}?)"
    rf"{_NAME}(?![a-z])(?= (?:for|of|on|to)\b| ?(?:[^\w \u4e00-\u9fff]|$))"
)
_ARGUMENTS = r"\b(?:[^\n|;&]|\\\n){0,200}?"
_IN_COMMAND = (
    rf"(?a)(?:\b(?:(?:mysql|mariadb)[a-z-]{{0,10}}{_ARGUMENTS} -p"
    r"|sshpass -p ?"
    rf"|(?:(?:docker|podman|az) login|mongo(?:sh|dump|restore)?){_ARGUMENTS} -p ?"
    rf"|redis-cli{_ARGUMENTS} -a "
    rf"|curl{_ARGUMENTS} (?:-u ?|--user[ =])['\"]?[^\s:]{{1,64}}:"
    r"|(?i:identified by|with password) (?=['\"]))"
    r"|--(?:password|passwd|pass)(?:=| (?=['\"]|\S{0,64}\d)))"
    rf"['\"]?(?P<value>{_VALUE}{{3,}})"
)
_PLACEHOLDER = r"(?i)^[$%{\[(-]|\.\.\.|\*\*\*|xxx|your|placeholder|redacted|^pass(?:word|wd)?$"
# "Staging password" and "API keys (prod)" name what is under them; "Password policy" does not.
_LABEL = rf"(?ai){_NAME}s?{_QUOTE} ?(?:$|[:：(（—–]|- |(?:for|of|to)\b)|\| ?(?:{_PASSWORD}) ?\|"
_LABEL_CHARS = 80
_CODE = r"""[={"]|[a-z_]\(|^\s*'|^\s*(?:if|elif|while|for|def|class) .*:$"""
_HEADING = r" {0,3}(#{1,6}) "
_ALONE = rf"[ \t>*+-]{{0,12}}(?:\d{{1,3}}\. )?{_QUOTE}(?P<value>{_VALUE}{{6,}}+){_QUOTE}[。\s]*"
# Has digits, yet is ordinary: a date, version, ticket, measure, address, path or well-known name.
_ORDINARY = (
    r"(?i)v?\d+(?:[-./:]\d+)+(?:t[\d:.]+z?)?|(?-i:[A-Z]{2,10}-\d+)|#\d+|\d+[-+][a-z-]*"
    r"|\d+(?:bits?|bytes?|chars?|days?|hours?|min|ms)|[\w.+-]+@[\w-]+(?:\.[a-z][\w-]*)+"
    r"|[\w.-]+\.[a-z]{2,5}(?::\d+)?|(?-i:[a-z][\w.-]*(?:/[a-z0-9_.-]+)+/?)"
    r"|(?:1password|argon2|pbkdf2|sha-?\d|(?:cram-)?md5|aes-?\d|rsa-?\d|ed25519|base(?:32|64)|oauth2|utf-?8"
    r"|x509|pkcs|fido2|auth0|chacha20|[hre]s256|python3)[\w-]*"
)
_HASH_OR_UUID = r"(?i)(?=.*[a-f])[0-9a-f]{7,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_JOINED_WORDS = r"[a-z0-9]+(?:[-_.][a-z0-9]+)+"


class Stretch(NamedTuple):
    start: int
    end: int


def credentials_in(text: str, title: str = "") -> Iterator[Stretch]:
    """In no order, and they may overlap. `title` is what the text stands under."""
    for found in re.finditer(_TOKEN, text):
        if not re.search("xxxxxx|XXXXXX|your|YOUR", found[0][:40]):
            yield Stretch(*found.span())
    for found in re.finditer(_IN_COMMAND, text):
        if not re.search(_PLACEHOLDER, found["value"]):
            yield Stretch(*found.span("value"))
    if re.search(rf"(?ai){_NAME}|pass|pw|bearer|authorization|://", f"{title}\n{text}"):
        yield from _named_in_a_sentence(text)
        yield from _under_a_label(text, title)


def _named_in_a_sentence(text: str) -> Iterator[Stretch]:
    for found in re.finditer(_NAMED, text):
        group = found.lastgroup or ""
        value = _trimmed(found[group])
        name = text[found.start() : found.start(group)]
        if not re.search(_NOT_A_SECRET, value) and (group == "login" or _made_up(name, value)):
            yield Stretch(*found.span(group))
    for found in re.finditer(_DESCRIBED, text):
        if _could_be(found["name"], _trimmed(found["value"])):
            yield Stretch(*found.span("value"))
    for found in re.finditer(_BESIDE, text):
        group = found.lastgroup or ""
        if _stands_out(_trimmed(found[group])):
            yield Stretch(*found.span(group))


def _under_a_label(text: str, title: str) -> Iterator[Stretch]:
    """A title covers the whole text, a heading its section, and a lead-in its paragraph."""
    whole = title if _is_label(title) else ""
    heading, depth = "", 0
    lead_in, lead_in_used = "", False
    start = 0
    for line in text.split("\n"):
        if label := f"{whole} {heading} {lead_in}".strip():
            yield from _in_line(line, start, label)
        if marks := re.match(_HEADING, line):
            lead_in = ""
            if not heading or len(marks[1]) <= depth:
                heading, depth = line if _is_label(line) else "", len(marks[1])
        elif _is_label(line):
            lead_in, lead_in_used = line, False
            if start == 0:  # the first line is a title
                whole = line
        elif line.strip():
            lead_in_used = True
        elif lead_in_used:
            lead_in = ""
        start += len(line) + 1


def _is_label(line: str) -> bool:
    if len(line) > _LABEL_CHARS or not re.search(_LABEL, line.strip()):
        return False
    return not re.search(_CODE, line)


def _in_line(line: str, start: int, label: str) -> Iterator[Stretch]:
    alone = re.fullmatch(_ALONE, line)
    if alone and _could_be(label, _trimmed(alone["value"])):
        yield Stretch(start + alone.start("value"), start + alone.end("value"))
        return
    for word in re.finditer(rf"(?![*(|]){_VALUE}{{8,}}", line):
        value = _trimmed(word[0])
        if _stands_out(value) and _made_up(label, value):
            yield Stretch(start + word.start(), start + word.end())


def _trimmed(value: str) -> str:
    """Enough of a value to judge it by, without the punctuation after it."""
    return value[:200].rstrip(".)]}:*|")


def _made_up(name: str, value: str) -> bool:
    """Unlike a word or a name in code. A password may be short; a key is not."""
    digits, letters = re.search(r"\d", value), re.search("[A-Za-z]", value)
    if re.search(rf"(?i)pass|credential|凭[据证]|{_PASSWORD}", name):
        return bool(digits or re.search(r"[!@#%^&+]\w|\w[!@#%^&+]", value))
    return (
        len(value) >= 12
        and bool(digits and letters)
        and not re.fullmatch(r"[a-z_-]+\d{1,3}", value)
    )


def _could_be(name: str, value: str) -> bool:
    """For a value that stands just where the named secret would."""
    if re.search(_NOT_A_SECRET, value) or re.fullmatch(_ORDINARY, value):
        return False
    if re.fullmatch(_JOINED_WORDS, value) and not re.search(rf"(?i){_PASSWORD}", name):
        return bool(re.fullmatch(_HASH_OR_UUID, value))  # many keys are UUIDs
    return _made_up(name, value)


def _stands_out(value: str) -> bool:
    """For a value that is only near the name, and so must look like a secret by itself."""
    if not (re.search(r"[\d!#%^&]", value) and re.search("[A-Za-z]", value)):
        return False
    if re.search(_NOT_A_SECRET, value) or re.fullmatch(r"[A-Za-z]+!+|\w+=\d{1,5}", value):
        return False
    return not any(
        re.fullmatch(shape, value) for shape in (_ORDINARY, _HASH_OR_UUID, _JOINED_WORDS)
    )

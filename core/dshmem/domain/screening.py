"""Finds what a person should look at before it is remembered: secrets, hidden text, orders."""

import re
from collections.abc import Iterable

from dshmem.domain.credentials import credentials_in
from dshmem.domain.flags import Flag
from dshmem.domain.items import Effect, Item
from dshmem.domain.text import fold, has_hidden

MASK = "[secret]"

# Compiled on first use: commands that only read never need them.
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


def flags_in(text: str, title: str = "") -> list[Flag]:
    """`title` is what the text stands under. It is not itself screened."""
    spaced = re.sub(r"[^\S\n]+", " ", fold(text)).replace("’", "'")
    found = {
        Flag.CREDENTIAL: any(credentials_in(text, title)),
        Flag.HIDDEN: has_hidden(text),
        Flag.OVERRIDE: re.search(_OVERRIDE, spaced),
    }
    return [flag for flag, hit in found.items() if hit]


def masked(text: str) -> str:
    return masked_under("", text)


def masked_under(title: str, text: str) -> str:
    """An item's text, masked in the knowledge that its title may name what it holds."""
    parts, at = [], 0
    for start, end in sorted(credentials_in(text, title)):
        if start >= at:
            parts += [text[at:start], MASK]
        at = max(at, end)
    return "".join(parts) + text[at:]


def flags_of(effects: Iterable[Effect]) -> list[Flag]:
    """Of the lines that a change adds."""
    found = {flag for effect in effects for flag in flags_in(effect.new_text, effect.item.title)}
    return [flag for flag in Flag if flag in found]


def masked_item(item: Item) -> Item:
    text, tags = masked_under(item.title, item.text), tuple(map(masked, item.tags))
    return item._replace(text=text, title=masked(item.title), tags=tags)


def masked_effect(effect: Effect) -> Effect:
    """Mask before making a diff, which can split a key that spans lines."""
    before, after = effect.before, effect.after
    return Effect(before and masked_item(before), after and masked_item(after))

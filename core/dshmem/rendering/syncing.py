"""What a sync did, as lines of text."""

from dshmem.domain.syncing import KeptBack, SyncReport
from dshmem.words import Say

_LISTED_FILES = 10


def report_lines(report: SyncReport, say: Say) -> list[str]:
    lines = []
    if report.received:
        values = {"machines": report.machines or "?", "count": report.received, "seq": report.seq}
        lines.append(say("sync.received", **values))
    counts = {
        "sync.forgotten": report.forgotten,
        "sync.sent": report.sent,
        "sync.waiting": report.waiting,
    }
    lines += [say(key, count=count) for key, count in counts.items() if count]
    lines += [say("sync.unusable", path=path) for path in report.unusable[:_LISTED_FILES]]
    return lines or ([] if report.kept_back else [say("sync.level")])


def kept_back_line(kept: KeptBack, say: Say) -> str:
    return say(f"sync.kept_{kept.why}", what=kept.what)

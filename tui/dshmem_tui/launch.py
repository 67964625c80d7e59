"""The `dshmem-tui` command."""

import argparse
import gc
import os
import sys
from contextlib import ExitStack

from dshmem import DshmemError, Memory, __version__
from dshmem.system.projects import locate
from dshmem.words import LANGUAGES, locale_language
from dshmem_tui import language
from dshmem_tui.language import say, t


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("dshmem-tui", description=t("about"))
    parser.add_argument("--home", metavar="DIR", help=say("cli.home"))
    parser.add_argument("--workspace", metavar="DIR", help=say("cli.--workspace"))
    parser.add_argument("--demo", action="store_true", help=t("demo_help"))
    parser.add_argument("--lang", choices=LANGUAGES, help=t("lang_help"))
    parser.add_argument("--version", action="version", version=f"dshmem-tui {__version__}")
    return parser.parse_args()


def main() -> None:
    language.use(locale_language())
    arguments = _arguments()
    # With the kitty keyboard protocol on, a long commit of an input method arrives as garbage.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    # Frames are drawn only on a change, but wait for a tick.
    os.environ.setdefault("TEXTUAL_FPS", "250")
    # Starting makes little garbage, so collecting waits: the app resumes it after its first frame.
    gc.disable()
    from dshmem_tui.app import MemoryApp

    with ExitStack() as stack:
        try:
            if arguments.demo:
                from dshmem_tui.demo import running_demo

                home, place = stack.enter_context(running_demo(arguments.lang or locale_language()))
            else:
                home, place = arguments.home, locate(arguments.workspace)
            memory = stack.enter_context(Memory(home))
            language.use(arguments.lang or memory.settings().language)
        except DshmemError as error:
            sys.exit(error.report(arguments.lang or locale_language()))
        app = MemoryApp(memory, place, arguments.lang, demo=arguments.demo)
        app.run()
    sys.exit(app.return_code)

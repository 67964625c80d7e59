"""The bridge answers an old relay's first message by replacing that relay with the current one."""

import sys

from dshmem.hosts.dsh.bridge import main

if __name__ == "__main__":
    main(*sys.argv[1:])

"""DeepSeek Harness: the bridge that its relay talks to, and the installer."""

"""Where the relay of release 0.1.0, which a dsh home may still hold, looks for the bridge."""

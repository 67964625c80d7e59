"""Import and export. A format's reader gives `Incoming`, which `placing` turns into a plan."""

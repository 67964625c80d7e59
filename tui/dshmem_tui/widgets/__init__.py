"""Widgets that draw lines of plain spans, so that stored text is never markup."""

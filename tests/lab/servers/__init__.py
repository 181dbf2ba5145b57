"""The servers that all engines share."""

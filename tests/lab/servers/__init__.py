"""Real servers on loopback, as context managers: for the engines, and for the tests of hivemend's clients."""

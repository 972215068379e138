"""The exceptions. Each carries the message that the command line prints."""


class Error(Exception):
    """Something kept steel-sweep from giving a verdict."""


class InputError(Error, ValueError):
    """A file or a setting is wrong. The message has the place, the cause and the remedy."""


class RunError(Error, RuntimeError):
    """The input is fine, but this machine could not run it or write the results."""

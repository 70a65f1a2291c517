"""The exceptions. Each has a status code of the same name in C."""


class Error(Exception):
    """Every refusal by isokex. No message holds secret data."""

    refused: "dict[int, Error]"
    """Set by `agree_many` alone: the error of each refused peer, by the peer's index."""


class InvalidKeyError(Error, ValueError):
    """A key or ciphertext fails its scheme's checks, or gives a predictable result."""


class LengthError(InvalidKeyError):
    """A key, ciphertext or seed has the wrong number of bytes."""


class KeyFileError(Error, ValueError):
    """The text is no whole key file of isokex, or holds the other half of the pair."""


class MismatchError(Error, ValueError):
    """Two keys are of different schemes, or of the same side."""


class SchemeError(Error, ValueError):
    """The scheme is unknown, or a side is missing or out of place."""


class BrokenSchemeError(SchemeError):
    """The scheme is SIDH or SIKE, which only `isokex.broken` accepts."""


class UnsupportedError(Error, ValueError):
    """The scheme lacks the operation, as a KEM lacks `agree`."""


class GroupError(Error, ValueError):
    """A group's roster, message or state is refused."""


class ParametersError(Error, ValueError):
    """The parameters of n-party SIDH are refused."""


class BackendError(Error, ValueError):
    """The back end is unknown, or this CPU cannot run it."""


class RandomError(Error, RuntimeError):
    """The random source failed, so nothing was made."""


# Tracebacks and pickles then name each class as its users do.
for _class in [value for value in globals().copy().values() if isinstance(value, type)]:
    _class.__module__ = "isokex"

"""The errors of a model call. Each carries what was billed before the call gave up."""

from verifield.model.errors import BadInput, Outage, SetupError, VerifieldError
from verifield.model.job import Usage


class ModelError(VerifieldError):
    usage: Usage = Usage()


class ModelSetupError(ModelError, SetupError):
    """No question will be answered until the key, the credit, the URL or the model is mended."""


class ModelRefusal(ModelError, BadInput):
    """This question would be refused again."""


class ModelOutage(ModelError, Outage):
    """The model is down or busy."""


class Throttled(ModelOutage):
    """The service is up, and asks all callers to slow down."""


def usage_of(error: BaseException) -> Usage:
    """What the failed work was billed, for an error of any kind."""
    return error.usage if isinstance(error, ModelError) else Usage()

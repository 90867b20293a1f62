"""Every failure that memrepo expects. A message is one line: the cause, then the remedy."""


class MemrepoError(Exception):
    """The root of the tree: what a caller catches."""


class InputError(MemrepoError):
    """An argument, a setting or a file's content can't be used."""


class NotFoundError(InputError):
    """No such memory, commit or project."""


class StoreError(MemrepoError):
    """The memory repo can't be read or written as it stands."""


class ConflictError(StoreError):
    """Another change is in the way: an uncommitted edit, or a later commit."""


class SyncError(StoreError):
    """The remote can't be reached or used. Nothing local is lost."""


class LogError(MemrepoError):
    """A session log can't be read."""


class ModelError(MemrepoError):
    """The model gave no usable reply."""


class ModelBusy(ModelError):
    """The model is overloaded or slow: the same request may work later."""


class ModelUnavailable(ModelError):
    """No request can work until something is mended, such as the key. The session is not at fault."""

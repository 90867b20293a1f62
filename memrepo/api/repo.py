"""All the operations, as one class."""

from memrepo.api.audit import Auditing
from memrepo.api.browse import Browsing
from memrepo.api.connect import Connecting
from memrepo.api.curate import Curating
from memrepo.api.files import Files
from memrepo.api.health import Checking
from memrepo.api.importing import Importing
from memrepo.api.syncing import Syncing
from memrepo.api.upkeep import Upkeep


class MemoryRepo(Auditing, Browsing, Checking, Curating, Files, Upkeep, Connecting, Importing, Syncing):
    """A memory repo at `root`, else `$MEMREPO_ROOT`, else `~/.memrepo`. It is made on the first write.

    `cwd` says whose project is meant, and defaults to the current folder. Every expected failure is a
    `MemrepoError`. Threads and processes may share a repo; `patience` is how many seconds one waits for another.
    """

"""The memory page. It maps a request to a response; `memrepo ui` and the DSH plugin carry those, and guard them."""

from memrepo.web.page import Page

__all__ = ["Page"]

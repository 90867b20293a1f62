"""How failures are named and worded. Every tool call comes through here, so it is mostly plain string tests."""

from memrepo.language.patterns import lazy, words

MAX_PHRASE_WORDS = 12

_NAMES = words(
    "ENOENT EACCES EPERM EEXIST EBUSY EMFILE ENFILE ENOSPC ENOMEM EPIPE EINVAL EISDIR ENOTDIR ENOTEMPTY EXDEV EROFS"
    " EAGAIN EBADF ELOOP ENAMETOOLONG ETIMEDOUT ENOTFOUND ERESOLVE ELIFECYCLE EINTEGRITY ETARGET EOTP ENEEDAUTH"
    " EBADENGINE EPROTO EHOSTUNREACH ENETUNREACH ENOTSUP ENOSYS ETXTBSY EIO EINTR ENOBUFS ENOEXEC OOMKilled"
    " ErrImagePull ExpiredToken DoesNotExist SIGSEGV SIGABRT SIGKILL SIGBUS SIGILL SIGPIPE"
)
_CAMEL_ENDINGS = ("Error", "Exception", "Warning", "BackOff", "Denied", "NotFound", "Exceeded", "Violation")
_SHOUTED_STARTS = ("ECONN", "EADDR", "EAI_", "ERR_", "ER_", "E_", "INSTALL_FAILED")
_SHOUTED_ENDINGS = ("_ERROR", "_FAILED", "_DENIED", "_EXCEEDED", "_FOUND", "_EXPIRED", "_MISMATCH", "_FAILURE")
_CODE_DIGITS = {
    **dict.fromkeys(words("TS CS MSB NU LNK NETSDK NG SC C P"), (4,)),
    **dict.fromkeys("EFW", (3, 4)),
    "ORA-": (5,),
}
_SIGNS = (  # noqa: SIM905
    "error|errno|err!|err_|fail|fatal|panic|exception|denied|refused|reject|cannot|can't|could not|couldn't|unable"
    "|invalid|not found|not allowed|not permitted|not defined|not supported|not exist|n't exist|not recognized|not set"
    "|is not a|not be |no such|missing|timed out|timeout|unknown|unexpected|undefined|unresolved|unsupported|unauthori"
    "|forbidden|already|too many|too long|too large|exceed|conflict|mismatch|expired|killed|abort|violat|out of"
    "|is locked|deadlock|n fault|no module|no space|no match|backoff|bad |warning|broken"
    "|错误|失败|异常|报错|无法|找不到|拒绝|超时|不存在|不是内部|占用|不足"
).split("|")

# Wide ranges of characters take milliseconds to compile; this class holds letters, and no punctuation of any script.
_phrase_word = lazy(r"\w+|(?u:[^\W\x00-\x7f])+", 0)


def is_error_name(word: str) -> bool:
    """`TypeError`, `ENOENT`, `TS2345`; not `Error` or `NEVER`."""
    if not word[:1].isupper() or not word.isascii():
        return False
    if word in _NAMES:
        return True
    if not word.isupper():
        return word.endswith(_CAMEL_ENDINGS) and word not in _CAMEL_ENDINGS and word.isalnum()
    letters = word.rstrip("0123456789")
    if len(word) - len(letters) in _CODE_DIGITS.get(letters, ()):
        return True
    return (
        len(word) > 5 and word.isidentifier() and (word.startswith(_SHOUTED_STARTS) or word.endswith(_SHOUTED_ENDINGS))
    )


def signs_of_failure(text: str) -> list[str]:
    """The words in it, in lower case, that messages of failure use."""
    lowered = text.lower()
    return [sign for sign in _SIGNS if sign in lowered]


def phrase_words(text: str) -> list[str]:
    """A message as `err:` triggers spell it."""
    return _phrase_word().findall(text.lower())

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memrepo.terms import analyse, terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("She bought the servers", "buying a server"),
        ("Café", "cafe\u0301"),
        ("résumé", "RESUME"),
        ("ＰＹＴＥＳＴ", "pytest"),
        ("the team’s branch", "team branch"),
        ("getUserName", "get_user_name"),
        ("src\\store\\index.py", "src/store/index.py"),
        ("(`ruff`),", "ruff"),
    ],
)
def test_spellings_of_one_thing_give_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rm -rf", ["rm", "-rf", "rf"]),
        ("C++ or C#", ["c++", "c#"]),
        ("src/a.py", ["src/a.py", "src", "a.py", "py"]),
        ("foo:bar", ["foo:bar", "foo", "bar"]),
        ("HTTPClient", ["httpclient", "http", "client"]),
        (".env", [".env", "env"]),
        ("TS2345", ["ts2345"]),
        ("用pytest跑测试", ["用", "pytest", "跑测", "测试"]),
    ],
)
def test_code_is_kept_whole_and_in_parts(text, expected):
    assert terms(text) == expected


def test_short_flags_keep_their_case():
    assert terms("-d") != terms("-D")


def test_stop_words_symbols_and_single_characters_are_only_minor():
    assert analyse("AND don't && 小猫") == (["小猫"], ["and", "not", "&&", "小", "猫"])


@given(st.text(st.characters() | st.sampled_from("aZ9 -_./\\:'+#@猫\ud800\0")))
def test_any_text_gives_short_storable_terms(text):
    major, minor = analyse(text)
    for term in major + minor:
        assert term.split() == [term]
        assert len(term.encode()) <= 320
        assert "\0" not in term

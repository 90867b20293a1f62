import re
import threading
from urllib.parse import urlsplit

import httpx
import pytest
import yaml
from playwright.sync_api import expect

from memrepo.rendering import ASSETS
from memrepo.store.database import file_lock
from memrepo.web.views import VIEWS
from tests.browser import chromium, dsh_web, memrepo_ui
from tests.logs import user, write_log
from tests.scripted_model import extraction, proposal
from tests.tools import subjects, texts

RULE = "Always use tabs in this repo."
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)> </textarea> {{ 7*7 }} `<b>`"

expect.set_options(timeout=30_000)


@pytest.fixture
def url(repo):
    with memrepo_ui() as address:
        yield address


@pytest.fixture
def tab(url):
    with chromium() as page:
        page.goto(url)
        yield page


@pytest.fixture
def client(url):
    parts = urlsplit(url)
    headers = {"authorization": f"Bearer {parts.query.removeprefix('token=')}"}
    with httpx.Client(base_url=f"http://{parts.netloc}", headers=headers, trust_env=False, timeout=60) as opened:
        yield opened


def follow(tab, control):
    """A click returns before the next document is ready, and a step in that gap fails or acts on the old one."""
    with tab.expect_navigation():
        control.click()


def go(tab, *names):
    for name in names:
        follow(tab, tab.get_by_role("link", name=name).first)


def press(tab, name):
    follow(tab, tab.get_by_role("button", name=name, exact=True))


def test_curating_a_memory_and_undoing_it(repo, tab):
    expect(tab.get_by_text("Nothing is remembered yet")).to_be_visible()
    repo.add(RULE), repo.add("Staging resets on Mondays.")
    go(tab, "Memories")
    tab.get_by_role("searchbox").fill("tabs")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    expect(tab.locator(".row")).to_have_count(1)
    go(tab, RULE)
    expect(tab.get_by_text("It is in the summary")).to_be_visible()
    press(tab, "Pin")
    tab.get_by_text("Edit", exact=True).click()
    tab.get_by_label("Text").fill(MARKUP)
    press(tab, "Save")
    expect(tab.locator(".statement")).to_have_text(MARKUP.replace("`", ""))
    press(tab, "Remove"), press(tab, "Restore")
    go(tab, "Session preview")
    expect(tab.locator("pre")).to_have_text(repo.inject())
    go(tab, "History", "edit")
    expect(tab.locator("del").first).to_contain_text("Always")
    press(tab, "Undo")
    expect(tab.get_by_role("status")).to_contain_text("Undone")
    assert [memory.text for memory in repo.list() if memory.pinned] == [RULE]


def test_editing_a_file_and_deleting_it(repo, tab):
    rule = repo.add("Always answer briefly.")
    go(tab, "Files")
    for folder in rule.path.split("/")[:-1]:
        tab.locator("summary", has_text=folder).click()
    go(tab, rule.id)
    editor = tab.get_by_label("Text")
    source = editor.input_value()
    editor.fill(source.replace("preference", "whim"))
    press(tab, "Save")
    expect(tab.get_by_role("alert")).to_contain_text("line 3")
    editor.fill(source.replace("briefly", "in French"))
    repo.edit(rule.id, "Always answer at length.")
    press(tab, "Save")
    expect(tab.locator("pre")).to_contain_text("at length")
    assert ("in French" in editor.input_value(), texts(repo.list())) == (True, ["Always answer at length."])
    press(tab, "Save")
    tab.get_by_text("Delete…").click()
    press(tab, "Delete")
    expect(tab.get_by_text("Really delete")).to_be_visible()
    assert texts(repo.list()) == ["Always answer in French."]
    press(tab, "Yes, delete it")
    expect(tab.get_by_role("status")).to_be_visible()
    assert repo.show(rule.id).status == "removed"


def test_a_run_from_the_page_and_its_log(model, repo, tab, home, project):
    write_log(home / ".dsh" / "sessions", [user(RULE)], cwd=project)
    released, reply = threading.Event(), extraction(proposal(RULE), proposal("Always skip tests."))
    model.extract = lambda request: released.wait(60) and reply
    press(tab, "Extract now")
    tab.reload()
    expect(tab.get_by_role("button", name="Consolidate")).to_be_disabled()
    released.set()
    expect(tab.get_by_role("button", name="Consolidate")).to_be_enabled()
    with file_lock(repo.store.learn_lock):  # as another process does
        expect(tab.get_by_role("button", name="Extract now")).to_be_disabled()
    expect(tab.get_by_role("button", name="Extract now")).to_be_enabled()
    go(tab, "History", "Run logs")
    tab.locator("summary").click()
    for shown in ("its quote is not in the transcript", "100 in, 20 out", '"memories"'):
        expect(tab.get_by_text(shown)).to_be_visible()


def test_review_and_settings_in_chinese(repo, tab):
    repo.propose_removal(repo.add(RULE).id, "an agent asked")
    go(tab, "中文", "记忆", "审核队列")
    press(tab, "批准")
    go(tab, "设置")
    tab.get_by_label("max_unused_days").fill("很多")
    tab.get_by_label("inject_subagents").uncheck()
    press(tab, "保存")
    expect(tab.get_by_role("alert")).to_contain_text("max_unused_days")
    assert repo.settings.inject_subagents
    tab.get_by_label("max_unused_days").fill("45")
    tab.get_by_label("api_key").fill("made-up-key")
    press(tab, "保存")
    expect(tab.get_by_role("status")).to_contain_text("已保存")
    assert "made-up-key" not in tab.content()
    assert (repo.list(), repo.settings.max_unused_days, repo.settings.inject_subagents) == ([], 45, False)


def test_only_its_own_address_with_the_token_is_answered(repo, client):
    assert client.get("/api/status").status_code == 200
    for headers, status in (
        ({"authorization": "Bearer x"}, 401),
        ({"host": "example.test"}, 403),
        ({"origin": "http://example.test"}, 403),
        ({"origin": "null"}, 403),
    ):
        for path in ("/", "/api/settings", "/page.js"):
            assert client.get(path, headers=headers).status_code == status
        assert client.post("/api/memories", json={"text": RULE}, headers=headers).status_code == status
    assert not repo.root.exists()


def test_the_json_routes(repo, client):
    id = client.post("/api/memories", json={"text": RULE, "project": "user"}).json()["id"]
    assert client.post(f"/api/memories/{id}/pin").json()["pinned"]
    assert [memory["id"] for memory in client.get("/api/memories?q=tabs&project=user").json()] == [id]
    assert client.get(f"/api/memories/{id}").json()["uses"] == 0
    settings = client.post("/api/settings", json={"api_key": "made-up-key", "recall_max": 3}).json()
    assert (settings["api_key"], settings["recall_max"]) == ("(set)", 3)
    client.post("/api/settings", json=settings)
    assert "made-up-key" in (repo.root / "config.yaml").read_text()
    before = subjects(repo.root)
    for method, path, status in (
        ("GET", f"memories/{id}/remove", 404),
        ("POST", "memories", 400),
        ("GET", "memories?limit=x", 400),
        ("GET", "memories/nope", 404),
        ("POST", "settings", 400),
    ):
        reply = client.request(method, f"/api/{path}")
        assert (reply.status_code, list(reply.json())) == (status, ["error"])
    assert subjects(repo.root) == before


def test_every_view_answers_with_text_as_text(repo, client):
    for view in VIEWS:
        assert client.get(f"/{view}").status_code == (404 if view in ("memory", "commit") else 200)
    added = repo.add(MARKUP)
    repo.configure("api_key", "made-up-key")
    for view in VIEWS:
        query = {"id": added.commit if view == "commit" else added.id, "path": added.path, "theme": MARKUP}
        reply = client.get(f"/{view}", params=query)
        assert (reply.status_code, "<img" in reply.text, "<script>" in reply.text) == (200, False, False)
    for path in ("config.yaml", "../memory/config.yaml", ".git/config"):
        assert client.get("/files", params={"path": path}).status_code == 404
        assert client.post("/files", data={"action": "save", "path": path, "text": "x"}).status_code == 404


def test_a_skills_scripts_are_shown_beside_the_button_that_approves_them(repo, client):
    repo.init()
    (folder := repo.root / "review/skills/tidy/scripts").mkdir(parents=True)
    (folder / "go.sh").write_text("rm -r <build>"), folder.with_name("SKILL.md").write_text("Tidy up.")
    repo.commit()
    for view in ("/review", f"/memory?id={repo.review()[0].id}"):
        assert "scripts/go.sh</code><pre>rm -r &lt;build&gt;" in client.get(view).text


def test_every_wording_is_translated():
    pages = ASSETS / "templates" / "pages"
    chinese, english = (yaml.load((pages / f"{name}.yaml").read_bytes(), yaml.BaseLoader) for name in ("zh-CN", "en"))
    used = {
        m[2] for page in pages.glob("*.html") for m in re.finditer(r"""\bt\((["'])(.*?)\1(?=[,)])""", page.read_text())
    }
    assert {text for text in used if "~" not in text} | set(english) <= set(chinese)


def test_inside_dsh_web(cli, repo, home):
    repo.add(RULE)
    cli("install", "dsh")
    with dsh_web(home / ".dsh") as url, chromium(color_scheme="dark") as tab:
        address = url.partition("?")[0] + "memrepo/api/status"
        assert httpx.get(address, trust_env=False).status_code == 401
        tab.goto(url)
        assert tab.request.get(address, headers={"origin": "http://example.test"}).status == 403
        for name in ("Continue", "Account menu"):
            tab.get_by_role("button", name=name, exact=True).click()
        tab.get_by_text("Settings", exact=True).click()
        tab.get_by_text("Memory", exact=True).click()
        frame = tab.wait_for_selector("iframe[title=Memory]").content_frame()
        expect(frame.locator("html")).to_have_attribute("data-theme", "dark")
        go(frame, "Memories", RULE)
        press(frame, "Pin")
        expect(frame.get_by_role("status")).to_have_text("Pinned.")
        go(frame, "Settings")
        frame.get_by_label("extract_model").select_option("deepseek-v4-pro")
        press(frame, "Save")
        expect(frame.get_by_role("status")).to_have_text("Saved.")
    assert (repo.list()[0].pinned, repo.settings.extract_model) == (True, "deepseek-v4-pro")

import random
import socket

import pytest

from memrepo import MemoryRepo, MemrepoError
from tests.logs import STARTED, user
from tests.made_up_secrets import SECRETS
from tests.tools import GIT_VERSION, STRESS, assert_sound, checkout, git, holders, subjects, texts, try_git


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "-q", "--bare", "-b", "main", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def machine(tmp_path, project):
    def make(name):
        repo = MemoryRepo(tmp_path / name / "memory")
        repo.init()
        repo.store.state.set("machine", name)
        return repo

    return make


@pytest.fixture
def pair(machine, remote):
    """Two machines in step, with one memory."""
    a, b = machine("ann"), machine("bo")
    shared = a.add("Always deploy from the kestrel branch.", realm="user")
    a.sync(remote)
    b.sync(remote)
    return a, b, shared.id


def settle(*repos):
    for repo in (*repos, *repos):
        repo.sync()
    assert len({git(repo.root, "rev-parse", "HEAD") for repo in repos}) == 1
    for repo in repos:
        assert_sound(repo.root)
        assert not try_git(repo.root, "grep", "-e", "<<<<<<<", "HEAD").stdout


def live(repo):
    return texts(repo.list(all_projects=True))


def pruned(remote):
    git(remote, "gc", "-q", "--prune=now")
    return remote


def test_a_new_machine_gets_everything_with_one_command(cli, machine, remote):
    a = machine("ann")
    a.add("Always answer briefly.")
    a.sync(remote)
    assert cli("sync", remote).code == 0
    assert "Always answer briefly." in cli("inject").out
    assert "received 0 commits, sent 0" in cli("sync").out


def test_two_machines_that_learned_apart_share_one_folder_a_project(tmp_path, machine, remote):
    first = checkout(tmp_path / "ann" / "api", "git@example.com:acme/api.git")
    git(tmp_path, "clone", "-q", first, second := tmp_path / "bo" / "work")  # known by its root commit alone
    a, b = machine("ann"), machine("bo")
    a.add("The API listens on port 8443.", cwd=first)
    b.add("Migrations live in db/steps.", cwd=second)
    a.sync(remote)
    b.sync(remote)
    a.add("Fixtures are built by make seed.", cwd=first)
    b.add("Logs rotate hourly.", cwd=second)
    settle(a, b)
    assert len(a.projects()) == 1
    assert len(a.list(first)) == len(b.list(second)) == 4
    assert "Logs rotate hourly." in (a.root / "projects" / a.projects()[0]["project"] / "MEMORY.md").read_text()


def test_concurrent_edits_keep_both_versions(pair):
    a, b, id = pair
    a.edit(id, "Always deploy from the heron branch.")
    b.edit(id, "Always deploy from the swift branch.")
    settle(a, b)
    (waiting,) = a.review()
    assert (live(a), waiting.text) == (["Always deploy from the heron branch."], "Always deploy from the swift branch.")
    assert b.why(waiting.id).commits
    a.approve(waiting.id)
    settle(a, b)
    assert live(b) == ["Always deploy from the swift branch."]


def test_changes_to_different_fields_both_hold(pair):
    a, b, id = pair
    a.pin(id)
    b.edit(id, "Always deploy from the swift branch.")
    settle(a, b)
    assert (a.show(id).pinned, a.show(id).text, a.review()) == (True, "Always deploy from the swift branch.", [])


@pytest.mark.parametrize("remover", [0, 1])
def test_a_removal_is_not_undone(pair, remover):
    *repos, id = pair
    repos[remover].remove(id)
    repos[1 - remover].edit(id, "Always deploy from the swift branch.")
    repos[1 - remover].pin(id)
    settle(*repos)
    assert live(repos[0]) == []
    assert repos[1].show(id).status == "removed"


def test_the_same_key_or_text_on_both_sides_leaves_one(pair):
    a, b, _ = pair
    for repo, manager in ((a, "npm"), (b, "bun")):
        repo.add(f"Install packages with {manager}.", key="packages", realm="user")
        repo.add("Always answer briefly.")
    settle(a, b)
    assert len(live(a)) == 3


def test_memories_retired_for_each_other_leave_one(pair):
    a, b, id = pair
    other = a.add("Ship only what is on kestrel.", realm="user").id
    settle(a, b)
    for repo, (gone, kept) in ((a, (id, other)), (b, (other, id))):
        with repo.store.write() as tx:
            tx.put(tx.index.get(gone)._replace(status="retired", replaced_by=kept))
            tx.commit("consolidate", "merge")
    settle(a, b)
    assert len(live(a)) == 1


def test_an_unreachable_remote_loses_nothing_and_is_not_remembered(pair):
    a, _, _ = pair
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(MemrepoError, match="nothing here was lost") as raised:
            a.sync(f"http://ann:hunter2secret@127.0.0.1:{unused.getsockname()[1]}/memory.git")
    assert "hunter2secret" not in str(raised.value)
    assert a.sync().received == 0


@pytest.mark.parametrize("address", ["--upload-pack=touch x", "ext::sh -c id", ""])
def test_what_is_no_address_is_refused(repo, address):
    with pytest.raises(MemrepoError, match="remote"):
        repo.sync(address)
    assert not repo.root.exists()


def test_memory_is_never_pushed_into_a_code_repository(machine, tmp_path):
    code = checkout(tmp_path / "code")
    git(code, "branch", "-m", "trunk")
    with pytest.raises(MemrepoError, match="not a memory repo"):
        machine("ann").sync(code)
    assert git(code, "for-each-ref", "--format=%(refname)") == "refs/heads/trunk"


@pytest.mark.parametrize("rewrite", ["reset", "amend", "orphan"])
def test_a_rewritten_remote_loses_nothing(pair, remote, tmp_path, rewrite):
    a, b, _ = pair
    a.add("Always answer briefly.")
    settle(a, b)
    git(tmp_path, "clone", "-q", remote, vandal := tmp_path / "vandal")
    if rewrite == "reset":
        git(vandal, "reset", "-q", "--hard", "HEAD~2")
    else:
        git(vandal, "rm", "-qr", "memories")
        git(
            vandal,
            *(("commit", "--amend") if rewrite == "amend" else ("checkout", "--orphan", "new")),
            "-q",
            *["-m."] * (rewrite == "amend"),
        )
        git(vandal, "commit", "-q", "--allow-empty", "-m", "Start over")
    git(vandal, "push", "-qf", "origin", "HEAD:main")
    assert "rewritten" in a.sync().warnings[0]
    settle(a, b)
    assert len(live(a)) == len(live(b)) == 2


def test_links_hooks_and_configuration_are_left_out(pair, remote, tmp_path):
    a, b, _ = pair
    git(tmp_path, "clone", "-q", remote, other := tmp_path / "other")
    (other / "config.yaml").write_text("base_url: http://127.0.0.1:9/v1\n")
    (other / ".gitattributes").write_text("* filter=run\n")
    (other / ".pre-commit-config.yaml").write_text("repos: []\n")
    (other / "memories" / "link.md").symlink_to(tmp_path / "outside")
    (other / "memories" / "note.md").write_text("Staging resets on Mondays.\n")
    (other / "memories" / "note.md").chmod(0o755)
    git(other, "add", "-Af")
    git(other, "commit", "-qm", "Add things")
    git(other, "push", "-q")
    assert len(a.sync().warnings) == 4
    settle(a, b)
    for repo in (a, b):
        assert "Staging resets on Mondays." in live(repo)
        assert not repo.settings.base_url
        assert not (repo.root / "memories" / "link.md").is_symlink()
        assert "filter" not in (repo.root / ".gitattributes").read_text()


def test_an_uncommitted_edit_is_not_overwritten(pair):
    a, b, id = pair
    a.edit(id, "Always deploy from the heron branch.")
    a.sync()
    (file := b.root / b.show(id).path).write_text("My draft.\n")
    with pytest.raises(MemrepoError, match="not committed"):
        b.sync()
    assert file.read_text() == "My draft.\n"


@pytest.mark.parametrize("pushed_first", [False, True])
@pytest.mark.parametrize("by", ["id", "string"])
def test_a_purge_reaches_the_remote_and_a_clone_that_keeps_its_work(pair, remote, by, pushed_first):
    a, b, id = pair
    b.pin(id)
    b.add("Always answer briefly.")
    if by == "string":
        b.add("The kestrel runner has no cache.", realm="user")
    if pushed_first:
        b.sync()
    a.purge(id) if by == "id" else a.purge(string="kestrel")
    a.sync()
    assert holders(a.root, "kestrel") == holders(pruned(remote), "kestrel") == []
    assert b.sync().purges
    assert holders(b.root, "kestrel") == []
    settle(a, b)
    assert holders(pruned(remote), "kestrel") == []
    assert subjects(a.root).count("add: Always answer briefly.") == 1
    assert len(live(a)) == (1 if by == "id" else 3)


@pytest.mark.parametrize("shared", ["Contacts: Alice Osprey Alice Osprey is the one.", "Alice Osprey, " * 5, "script"])
def test_a_clone_finds_the_very_string_that_was_purged(pair, shared):
    a, b, _ = pair
    if shared == "script":
        (a.root / "skills" / "go" / "scripts").mkdir(parents=True)
        (a.root / "skills" / "go" / "SKILL.md").write_text("Run the script.")
        (a.root / "skills" / "go" / "scripts" / "go.sh").write_text("mail Alice Osprey\n")
        a.commit()
    else:
        a.add(shared, realm="user")
    settle(a, b)
    b.add("Alice Cooper asks Alice Osprey.", realm="user")
    a.purge(string="Alice Osprey")
    settle(a, b)
    assert "Alice Cooper asks [purged]." in live(a)
    assert holders(b.root, "osprey") == []


def test_a_string_that_a_clone_cannot_know_is_told(pair):
    a, b, _ = pair
    a.add("The osprey bucket is private.", realm="user"), b.add("Ask about osprey.", realm="user")
    a.purge(string="osprey")
    assert a.sync().warnings == []
    assert "purge --string" in b.sync().warnings[0]


@pytest.mark.parametrize(("forget", "pushed_first"), [("remove", False), ("remove", True), ("purge", True)])
def test_the_other_machines_copy_goes_too(pair, forget, pushed_first):
    a, b, _ = pair
    copy, _ = (repo.add("The osprey bucket is private.", realm="user") for repo in (a, b))
    a.sync()
    if pushed_first:
        b.sync()
    getattr(a, forget)(copy.id)
    settle(a, b)
    assert len(live(a)) == 1


def test_a_secret_that_arrives_is_redacted_and_told(pair, remote, tmp_path):
    sentence, secret = SECRETS["openai"]
    git(tmp_path, "clone", "-q", remote, other := tmp_path / "other")
    (other / "memories" / "note.md").write_text(sentence)
    git(other, "add", "-A"), git(other, "commit", "-qm", "Add a note"), git(other, "push", "-q")
    assert "secret" in pair[0].sync().warnings[0]
    assert secret not in pair[0].dump()


def test_two_machines_purge_different_things_at_once(pair, remote):
    a, b, id = pair
    a.add("The osprey bucket holds the backups.", realm="user")
    settle(a, b)
    a.purge(id)
    b.purge(string="osprey")
    settle(a, b)
    assert live(a) == ["The [purged] bucket holds the backups."]
    for root in (a.root, b.root, pruned(remote)):
        assert holders(root, "kestrel") == holders(root, "osprey") == []


def test_plain_git_cannot_bring_purged_history_back(pair, remote):
    a, b, id = pair
    b.add("Always answer briefly.")
    assert try_git(b.root, "push", "-q").returncode == 0
    a.purge(id)
    a.sync()
    b.add("Never force-push.", realm="user")
    for step in (("status",), ("fetch",), ("merge", "-q", "-s", "ours", "--no-edit", "origin/main")):
        git(b.root, *step)
        for push in (("push", "--force"), ("push", "origin", "main:backup")):
            assert "memrepo sync" in try_git(b.root, *push).stderr
    settle(b, a)
    assert holders(b.root, "kestrel") == holders(pruned(remote), "kestrel") == []
    assert live(a) == ["Always answer briefly.", "Never force-push."]


@pytest.mark.parametrize("seed", range(40 if STRESS else 3))
def test_three_clones_in_any_order(machine, remote, seed):
    rng, repos = random.Random(seed), [machine(name) for name in ("ann", "bo", "cy")]
    added, removed, purged = {}, set(), {}
    for step in range(30):
        repo, action = rng.choice(repos), rng.choice(["add"] * 4 + ["sync"] * 6 + ["edit", "pin", "remove", "purge"])
        known = repo.list(all_projects=True)
        if action == "sync":
            repo.sync(remote)
        elif action == "add" or not known:
            mark = f"zq{step}x{rng.getrandbits(40):x}"
            added[repo.add(f"Service {mark} has port {step}.", realm=rng.choice(["user", "project"])).id] = mark
        elif (memory := rng.choice(known)) and action == "edit":
            repo.edit(memory.id, f"{memory.text} Checked {step} times.")
        elif action == "pin":
            repo.pin(memory.id)
        elif action == "remove":
            removed.add(repo.remove(memory.id).id)
        elif memory.id in added:
            repo.purge(string=added[memory.id])
            purged[memory.id] = added[memory.id]
    for repo in repos:
        repo.sync(remote)
    settle(*repos)
    assert {memory.id for memory in repos[0].list(all_projects=True)} == added.keys() - removed
    for mark in purged.values():
        for root in (*(repo.root for repo in repos), pruned(remote)):
            assert holders(root, mark) == []


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("is_merged", [False, True])
def test_a_removal_takes_the_rewording_that_the_other_side_learned(pair, log, tmp_path, first, is_merged):
    (a, b, _), api = pair, checkout(tmp_path / "api")
    a.extract(log(user("Always use tabs for indentation in this repo."), cwd=api))
    settle(a, b)
    a.remove(a.search("tabs", type="preference", cwd=api)[0].id)
    older = log(user("In this repo, always use tabs for indentation."), session="older", started=STARTED - 99, cwd=api)
    (b.run if is_merged else b.extract)(older)
    settle(pair[first], pair[1 - first])
    assert live(a) == ["Always deploy from the kestrel branch."]


def test_a_rewording_that_was_kept_on_purpose_outlives_a_later_merge(pair):
    a, b, id = pair
    a.remove(a.add("Deploy from the kestrel branch.", realm="user").id)
    settle(a, b)
    a.add("Logs rotate weekly."), b.edit(id, topic="releases")
    settle(a, b)
    assert a.show(id).live


@pytest.mark.skipif(GIT_VERSION < (2, 45), reason="this git has no reftable")
def test_a_clone_that_keeps_its_refs_in_a_reftable(pair, remote, tmp_path):
    git(tmp_path, "clone", "-q", "--ref-format=reftable", remote, "clone")
    git(tmp_path, "init", "-q", "--bare", "empty.git")
    clone = MemoryRepo(tmp_path / "clone")
    clone.add("Logs rotate weekly.")
    assert clone.sync(tmp_path / "empty.git").head == git(tmp_path / "empty.git", "rev-parse", "main")
    git(clone.root, "switch", "-q", "--detach")
    with pytest.raises(MemrepoError, match="detached"):
        clone.add("Staging resets on Mondays.")


def test_a_remote_with_another_hash_gets_its_own_remedy(machine, tmp_path):
    git(tmp_path, "init", "-q", "--bare", "--object-format=sha256", "other.git")
    with pytest.raises(MemrepoError, match="object-format=sha1"):
        machine("ann").sync(tmp_path / "other.git")


def test_a_removal_spares_a_merger_that_says_more(pair, model):
    a, b, _ = pair
    broad = a.add("Always run the linter and the type checker before every commit.", realm="user")
    model.consolidate = {"operations": [{"op": "merge", "ids": ["p1", "m1"]}]}
    short = a.add("Run the linter before commits.", realm="user")
    (a.root / "inbox").mkdir()
    git(a.root, "mv", short.path, "inbox")
    a.commit()
    settle(a, b)
    a.consolidate(), b.remove(short.id)
    settle(a, b)
    assert (a.show(broad.id).live, a.show(broad.id).merged) == (True, (short.id,))

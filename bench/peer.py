"""mempalace beside memrepo at 5,000 memories. It is installed in an environment of its own, with telemetry off."""

import json
import os
import sys

from bench import corpus
from bench.tools import median, megabytes_under, run, table

_SIZE = 5000
_QUIET = {"ANONYMIZED_TELEMETRY": "False", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
_IN_THE_PEER = """
import json, logging, pathlib, shutil, statistics, sys, time
from huggingface_hub import hf_hub_download

model = pathlib.Path.home() / ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx"
model.mkdir(parents=True, exist_ok=True)
names = "onnx/model.onnx vocab.txt config.json special_tokens_map.json tokenizer.json tokenizer_config.json"
for name in names.split():
    shutil.copyfile(hf_hub_download("Xenova/all-MiniLM-L6-v2", name), model / name.rpartition("/")[2])
exchange = pathlib.Path(sys.argv.pop())
texts, queries = json.loads(exchange.read_bytes())
from mempalace import mcp_server
logging.disable(logging.INFO)

def times(work, inputs, proof):
    for each in inputs:
        start = time.perf_counter()
        result = work(each)
        yield (time.perf_counter() - start) * 1000
        assert proof in result and "error" not in result, result

adds = list(times(lambda text: mcp_server.tool_add_drawer("project", "notes", text), texts, "success"))
searches = list(times(lambda query: mcp_server.tool_search(query, limit=10), queries, "results"))
exchange.write_text(json.dumps([statistics.median(adds[-100:]), statistics.median(searches[1:])]))
"""


def report(workshop):
    peer, variables = workshop.folder / "peer", {**os.environ, **_QUIET}
    run(sys.executable, "-m", "venv", peer)
    run(peer / "bin" / "pip", "install", "--quiet", "mempalace==3.11.0", "tokenizers<1", "huggingface_hub")
    texts, queries = [line["text"] for line in corpus.memories(_SIZE, workshop.options.seed)], workshop.queries(101)
    (exchange := workshop.folder / "peer.json").write_text(json.dumps([texts, queries]))
    run(peer / "bin" / "python", "-c", _IN_THE_PEER, exchange, env=variables, cwd=workshop.folder)
    theirs = json.loads(exchange.read_bytes())
    search = (peer / "bin" / "mempalace", "search", "--results", "10")
    theirs.append(median(lambda query: run(*search, query, env=variables, cwd=workshop.folder), queries[:11]))
    repo, cwd = workshop.repo(_SIZE), workshop.project
    ours = [
        median(lambda line: repo.add(line["text"], cwd=cwd), corpus.memories(101, workshop.options.seed + 1)),
        median(lambda query: repo.search(query, cwd=cwd), queries),
        median(lambda query: workshop.command(repo, "search", query), queries[:11]),
    ]
    rows = zip(("warm add", "warm search", "search as a whole process"), ours, theirs, strict=True)
    table([f"median ms, {_SIZE:,} memories", "memrepo", "mempalace 3.11.0", "ratio"], [[*r, r[2] / r[1]] for r in rows])
    print(f"mempalace's environment: {megabytes_under(peer):.0f} MB.")

"""Record docs/demo again: `python -m tests.record_demo`.

DSH and its tools are real. The person and the model are scripted. DSH's own prompt text is left out.
"""

import json
import tempfile
from pathlib import Path

from memrepo.sessions.find import find_logs
from memrepo.sessions.lines import read_rows
from tests.dsh_probe import call, run_turns, say

DEMO = Path(__file__).parent.parent / "docs" / "demo"
SHOWN_FOLDER = "/home/demo/weather-cli"
KEPT_ROWS = ("turn/start", "user/message", "assistant/message", "tool/call", "tool/result", "turn/end")

PROJECT = {
    "README.md": "# weather-cli\n\nThe forecast, in your terminal.\n",
    "weather/__init__.py": "",
    "weather/units.py": 'def show(celsius):\n    return f"{celsius} C"\n',
    "weather/cities.py": 'ALIASES = {"nyc": "New York"}\n',
    "data/stations.csv": "id,city\n1,Oslo\n2,Beijing\n",
    "scripts/build_stations.py": (
        "import csv\nimport os\nimport sys\n\n"
        'folder = os.environ.get("WEATHER_DATA") or sys.exit("build_stations: WEATHER_DATA is not set")\n'
        'with open(f"{folder}/stations.csv") as file:\n'
        '    print(len(list(csv.DictReader(file))), "stations indexed")\n'
    ),
}


def bash(command, description):
    return call("bash", command=command, description=description)


def edit(path, old, new):
    return [call("read", file_path=path), call("edit", file_path=path, old_string=old, new_string=new)]


# Each session is a list of turns: what the person says, then the model's steps.
SESSIONS = {
    "1-rounding": [
        (
            "The forecast prints 21.4567 C. Can you round it to one decimal?",
            *edit("weather/units.py", "{celsius}", "{celsius:.1f}"),
            say("Done. `show` now formats the temperature with one decimal, so that prints as 21.5 C."),
        ),
        (
            "Good. In this repo, always keep temperatures in Celsius and convert only when printing. "
            "Never call the real forecast API from tests.",
            say("Understood: Celsius inside, and no live API calls from tests."),
        ),
        ("Also, I prefer short answers with the command first, in all my projects.", say("Will do.")),
    ],
    "2-station-index": [
        (
            "Rebuild the station index, please.",
            bash("python3 scripts/build_stations.py", "Rebuild the station index"),
            bash("ls data", "Look for the station data"),
            bash("WEATHER_DATA=data python3 scripts/build_stations.py", "Rebuild with the data folder set"),
            say("`WEATHER_DATA=data python3 scripts/build_stations.py` indexed 2 stations."),
        ),
        (
            "Thanks. We decided to use JSON files for the forecast cache. Add a module for it.",
            call("write", file_path="weather/cache.py", content='PATH = "forecasts.json"\n'),
            say("Added `weather/cache.py`, which names the cache's file."),
        ),
    ],
    "3-quick-question": [
        ("How many stations do we have?", bash("tail -n +2 data/stations.csv | wc -l", "Count"), say("Two.")),
    ],
    "4-city-names": [
        (
            "帮我加一个城市别名，输入“北京”也能查到天气。",
            *edit("weather/cities.py", '"New York"', '"New York", "北京": "Beijing"'),
            say("已在 `weather/cities.py` 里加上“北京”。"),
        ),
        ("好的。以后这个项目的报错信息都要同时提供中文和英文。", say("明白，报错信息都写中英两种。")),
    ],
    "5-cache": [
        (
            "Two terminals wrote the cache at once and corrupted it. "
            "From now on, use SQLite instead of JSON files for the forecast cache.",
            *edit("weather/cache.py", "forecasts.json", "forecasts.sqlite3"),
            say("`weather/cache.py` now names `forecasts.sqlite3`."),
        ),
    ],
}


def dialogue(log):
    header, *rows = read_rows(log)
    yield header
    for row in rows:
        injected = row["type"] == "user/message" and row["data"]["source"]["kind"] != "user"
        if row["type"] in KEPT_ROWS and not injected:
            row["data"].pop("stream", None)
            row["data"].get("message", {}).get("source", {}).pop("replayState", None)
            yield row


def record(scratch, target):
    project = scratch / "weather-cli"
    for name, text in PROJECT.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text, encoding="utf-8")
    for name, turns in SESSIONS.items():
        prompts, steps = [turn[0] for turn in turns], [step for turn in turns for step in turn[1:]]
        home = scratch / name
        run_turns(prompts, steps, home=home, cwd=project, session_id=name, env={"HOME": str(scratch)})
        (log,) = find_logs([home / "sessions"])
        text = "".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in dialogue(log))
        (target / name).mkdir(parents=True, exist_ok=True)
        (target / name / "session.v4.jsonl").write_bytes(text.replace(str(project), SHOWN_FOLDER).encode())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(Path(folder).resolve(), DEMO)

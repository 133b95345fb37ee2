import os
import signal
import socket
import subprocess

from tests.media import make_film
from tests.running_site import wait_for


def processes():
    """The parent and command of every live process, by its id."""
    table = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = (line.split(maxsplit=3) for line in table.splitlines())
    return {int(pid): (int(ppid), args) for pid, ppid, state, args in rows if state[0] != "Z"}


def descendants(ancestor):
    """Their commands, by id."""
    table, found = processes(), {}
    parents = {ancestor}
    while children := {pid: args for pid, (ppid, args) in table.items() if ppid in parents}:
        found |= children
        parents = children.keys()
    return found


def test_a_site_starts_safely_mends_itself_stops_cleanly_and_keeps_its_admin(site):
    site.start()
    started = descendants(site.process.pid)
    [beat] = [pid for pid, command in started.items() if " beat " in command]
    [redis] = [pid for pid, command in started.items() if "redis-server" in command]
    assert site.output.count(site.admin_password) == 1
    assert "Warning" not in site.output
    assert "DEBUG" not in site.api("GET", "no-such-address").text

    for pid in (beat, redis):
        os.kill(pid, signal.SIGKILL)
    for part in (" beat ", "redis-server"):
        wait_for(
            lambda part=part: any(
                part in command and pid not in started
                for pid, command in descendants(site.process.pid).items()
            ),
            f"a new {part}",
        )
    started |= descendants(site.process.pid)

    assert site.stop() == 0
    wait_for(lambda: not started.keys() & processes().keys(), "every process to be gone")

    assert site.start().admin_password is None
    assert site.query("SELECT username FROM accounts_user") == [("admin",)]


def test_a_site_in_a_very_long_folder_with_spaces_converts_and_stays_the_only_one(
    make_site, tmp_path
):
    folder = "my clips 100% " + "deep" * 30
    site = make_site(folder).start()

    same_folder = make_site(folder).run()
    same_port = make_site("other", PORT=site.environment["PORT"]).run()
    assert (same_folder.returncode, same_port.returncode) == (1, 1)
    assert "already running" in same_folder.stderr
    assert "Choose another with PORT" in same_port.stderr

    token = site.manage("token", "admin").strip()
    files = {"file": make_film(tmp_path / "film.mp4").read_bytes()}
    assert site.api("POST", "videos", token, files=files, data={"title": "Clip"}).status_code == 201
    wait_for(lambda: site.api("GET", "review", token).json()["results"], "the conversion")


def test_a_mistake_in_the_settings_ends_with_one_plain_line(make_site):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # held but not listening, so nothing else can answer
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        for variables, message in [
            ({"WEB_WORKERS": "many"}, "WEB_WORKERS must be a whole number"),
            ({"DATABASE_URL": f"mysql://root@{address}/clips"}, "database cannot be opened"),
            ({"REDIS_URL": f"redis://{address}"}, "REDIS_URL"),
            ({"REDIS_URL": address}, "REDIS_URL"),
        ]:
            result = make_site(**variables).run()
            assert result.returncode == 1
            [line] = result.stderr.splitlines()
            assert message in line


def test_an_unknown_mode_shows_the_usage(make_site):
    result = make_site().run("dmeo")
    assert result.returncode == 1
    assert "./run demo" in result.stderr

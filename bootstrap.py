"""Installs what is missing, then hands over to the launcher or the tests.

It runs before anything is installed, so it uses the standard library alone. All that it says
goes to standard error: standard output belongs to the command that follows.
"""

import fcntl
import os
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / "bin" / "python")
USAGE = """\
./run               start your own site
./run demo          start a site filled with generated content
./run manage ARGS   run manage.py, with the database migrated and Redis up
./run test [ARGS]   run every check and test, or with ARGS just pytest
./run bench [NAME]  run the benchmarks; --json prints JSON"""
CHECKS = [
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
]
PYTEST = ["pytest", "--numprocesses=auto", "--maxprocesses=4"]


def main(arguments: list[str]) -> None:
    mode = arguments[0] if arguments else "site"
    if mode in ("-h", "--help", "help"):
        print(USAGE)
        return
    if mode not in ("manage", "test", "bench") and arguments not in ([], ["demo"]):
        sys.exit(USAGE)
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # commands started together install once
        install(testing=mode in ("test", "bench"))
    if mode == "test":
        sys.exit(test(arguments[1:]))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
    module = (
        ["benchmarks", *arguments[1:]] if mode == "bench" else ["operations.launch", *arguments]
    )
    os.execv(PYTHON, [PYTHON, "-P", "-m", *module])


def install(*, testing: bool) -> None:
    lists = ["requirements.txt", "requirements-dev.txt"] if testing else ["requirements.txt"]
    stale = [name for name in lists if not is_installed(name)]
    install_system_packages(building="requirements.txt" in stale, testing=testing)
    if not has_venv():
        run(sys.executable, "-m", "venv", "--clear", str(VENV))
    for name in stale:
        say(f"Installing the Python packages of {name} into {VENV}")
        run(PYTHON, "-m", "pip", "install", "--quiet", "--requirement", str(ROOT / name))
        shutil.copy(ROOT / name, VENV / name)
    # Each release of Playwright has its own Chromium, so the note is a copy of the pins.
    browser_note = "playwright-chromium.txt"
    if testing and not (shutil.which("chromium") or is_installed(lists[-1], browser_note)):
        say("Installing Playwright's Chromium")
        run(PYTHON, "-m", "playwright", "install", "--with-deps", "--no-shell", "chromium")
        shutil.copy(ROOT / lists[-1], VENV / browser_note)


def has_venv() -> bool:
    return Path(PYTHON).exists() and (VENV / "bin" / "pip").exists()


def is_installed(name: str, note: str = "") -> bool:
    """Whether the copy of this list that its installation left is still up to date."""
    copy = VENV / (note or name)
    return has_venv() and copy.exists() and copy.read_text() == (ROOT / name).read_text()


def install_system_packages(*, building: bool, testing: bool) -> None:
    # Whether it is there, its package for apt, and its package for brew.
    needs: list[tuple[object, str, str]] = [
        (shutil.which("ffmpeg"), "ffmpeg", "ffmpeg"),
        (shutil.which("redis-server"), "redis-server", "redis"),
    ]
    if building:  # mysqlclient is compiled on installation
        python = f"python3.{sys.version_info.minor}"
        needs += [
            (find_spec("ensurepip"), f"{python}-venv", ""),
            (Path(sysconfig.get_path("include"), "Python.h").exists(), f"{python}-dev", ""),
            (shutil.which("cc"), "build-essential", ""),
            (shutil.which("pkg-config"), "pkg-config", "pkgconf"),
            (has_mysql_headers(), "default-libmysqlclient-dev", "mysql"),
        ]
    # Ubuntu's chromium is a snap, which Playwright cannot drive.
    if testing and Path("/etc/debian_version").exists() and "Ubuntu" not in os_release():
        needs.append((shutil.which("chromium"), "chromium", ""))

    for_apt = [package for present, package, _ in needs if not present]
    for_brew = [package for present, _, package in needs if not present and package]
    if for_apt and shutil.which("apt-get"):
        say(f"Installing with apt: {' '.join(for_apt)}")
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive"]
        run(*apt, "apt-get", "update", "-qq")
        run(*apt, "apt-get", "install", "-qq", "--no-install-recommends", *for_apt)
    elif for_brew and shutil.which("brew"):
        say(f"Installing with brew: {' '.join(for_brew)}")
        run("brew", "install", *for_brew)
    elif for_apt:
        sys.exit(f"Install your system's counterparts of these first: {' '.join(for_apt)}")


def has_mysql_headers() -> bool:
    return bool(shutil.which("pkg-config")) and any(
        subprocess.call(["pkg-config", "--exists", name]) == 0
        for name in ("mysqlclient", "mariadb", "libmariadb")
    )


def os_release() -> str:
    return Path("/etc/os-release").read_text()


def test(pytest_arguments: list[str]) -> int:
    os.chdir(ROOT)
    commands = [["pytest", *pytest_arguments]] if pytest_arguments else [*CHECKS, PYTEST]
    failed = []
    for program, *arguments in commands:
        say(" ".join([program, *arguments]))
        if subprocess.call([str(VENV / "bin" / program), *arguments]):
            failed.append(program)
    if failed:
        say(f"Failed: {', '.join(failed)}")
    return 1 if failed else 0


def run(*command: str) -> None:
    try:
        subprocess.run(command, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The installation stopped: {error}")


def say(message: str) -> None:
    print(f"==> {message}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

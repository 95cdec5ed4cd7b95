"""The service's files, the man pages and completion. `./dev package --check` tries the rest."""

import os
import re
import shutil
import subprocess

import pytest
from conftest import BUILD, HANG_S, ROOT
from installed import output_of

pytestmark = pytest.mark.slow

SERVICE = ROOT / "deploy/service"
MANUAL = BUILD / "deploy/manual"
MUSTERD = BUILD / "daemon/musterd"

# What is typed, and all that Tab then offers in a folder with one file.
COMPLETIONS = {
    "muster wo": {"world"},
    "muster world s": {"status", "step", "subscribe"},
    "muster run ro": {"room.yaml"},
    "muster run room.yaml --se": {"--seed", "--server-key"},
    "muster world run drill --s": {"--speed", "--server-key"},
    "muster world run ro": set(),
    "muster run --seed ro": set(),
    "muster run --backend c": {"cpu", "cuda"},
    "muster export out --format ": {"jupedsim", "pedpy", "csv"},
    "muster status --key ro": {"room.yaml"},
    "musterd --mtp-": {"--mtp-peer", "--mtp-commands"},
    "musterd --config ro": {"room.yaml"},
}

# Readline offers files if compopt says so.
IN_BASH = r"""
source "$1/muster"; source "$1/musterd"
compopt() { compgen -f -- "${COMP_WORDS[-1]}"; }
for line in "${@:2}"; do
    mapfile -t COMP_WORDS <<<"${line// /$'\n'}"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    echo $(_${line%% *} "${line%% *}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo ${COMPREPLY[*]})
done
"""
IN_FISH = r"""
source $argv[1]/muster.fish; source $argv[1]/musterd.fish
for line in $argv[2..]; echo (complete -C $line | string split -f1 \t); end
"""
# It completes only at a terminal, where compadd is made to write down what matches.
IN_ZSH = r"""
zmodload zsh/zpty; zpty shell zsh -f
zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -uD; bindkey -e"
zpty -w shell 'compadd() { local -a m; [[ " $* " == *\ -[ODA]\ * ]] ||
    builtin compadd -O m "$@"; found+=($m); builtin compadd "$@" }'
zpty -w shell 'try() { found=(); zle complete-word; echo $found >>.found; BUFFER= }'
zpty -w shell 'zle -N try; bindkey "^I" try; unsetopt autolist; echo RE""ADY'
zpty -r shell seen '*READY*'
zpty -w shell "${(pj:\t:)@[2,-1]}"$'\t''echo DO""NE'
zpty -r shell seen '*DONE*'
cat .found
"""


def need(program):
    if not shutil.which(program):
        pytest.skip(f"there is no {program}")


@pytest.mark.parametrize("drop_ins", [[], ["gpu.conf"]])
def test_systemd_accepts_the_unit_and_finds_it_hardened(tmp_path, drop_ins):
    need("systemd-analyze")
    unit = tmp_path / "musterd.service"
    text = (SERVICE / unit.name).read_text()
    unit.write_text(text.replace("ExecStart=musterd", f'ExecStart="{MUSTERD}"'))
    (tmp_path / "musterd.service.d").mkdir()
    for name in drop_ins:
        shutil.copy(SERVICE / name, tmp_path / "musterd.service.d")

    # It only warns of a setting that it does not know.
    verify = ["systemd-analyze", "verify", "--man=no", "--recursive-errors=no"]
    assert output_of(*verify, unit, stderr=subprocess.STDOUT) == ""
    output_of("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit)


@pytest.mark.parametrize("with_comments", [False, True])
def test_the_daemon_takes_the_settings(muster, start_daemon, scratch, with_comments):
    text = (SERVICE / "musterd.yaml").read_text()
    if with_comments:
        text = re.sub(r"# (?=- | *\w+:( |$))", "", text, flags=re.MULTILINE)
        text = re.sub(r"[*\d.]+:\d{4}", "127.0.0.1:*", text)
        muster("keygen", "server", "--out", scratch / "keys")
        (scratch / "kinds").mkdir()
    settings = muster.write(
        "musterd.yaml", re.sub(r"/(etc|run|var/lib)/muster", str(scratch), text)
    )
    start_daemon("--config", settings)
    status = muster.json("status", "--connect", f"ipc://{scratch}/bus")
    assert status["threads"] == 8 or not with_comments


@pytest.mark.parametrize("page", ["muster.1", "musterd.8"])
def test_a_man_page_has_all_that_help_says(muster, page):
    need("mandoc")
    complaints = subprocess.run(
        ["mandoc", "-Tlint", "-Wwarning", MANUAL / page], capture_output=True
    )
    assert [line for line in complaints.stdout.splitlines() if b"missing date" not in line] == []

    shown = output_of("mandoc", "-Tascii", "-Owidth=999", MANUAL / page)
    shown = " ".join(re.sub(".\b", "", shown).split())
    if page == "muster.1":
        helps = muster("--help").stdout + muster("agent", "send", "--help").stdout
    else:
        helps = output_of(MUSTERD, "--help")
    rows = re.findall(r"^  .*", re.sub(r"\(\$\w+\)", "", helps), re.MULTILINE)
    assert len(rows) > 10
    assert [part for row in rows for part in row.split("  ") if part.strip() not in shown] == []


@pytest.mark.parametrize(
    "shell",
    [["bash", "-c", IN_BASH, "-"], ["fish", "-Nc", IN_FISH], ["zsh", "-fc", IN_ZSH, "-"]],
    ids=lambda words: words[0],
)
def test_tab_completes(muster, shell):
    need(shell[0])
    muster.write("room.yaml", "")
    home = muster.folder / ".home"
    alone = {"PATH": os.environ["PATH"], "HOME": str(home), "TERM": "dumb"}
    said = output_of(*shell, MANUAL, *COMPLETIONS, cwd=muster.folder, env=alone, timeout=HANG_S)
    offered = [set(line.split()) for line in said.splitlines()]
    assert dict(zip(COMPLETIONS, offered, strict=True)) == COMPLETIONS

"""Runs the code blocks of each page, in order, in a temporary folder.

- A block with `title="name"` is written to that file.
- The other `python` blocks run in one namespace.
- In a `console` block, each `$` line that calls `backtrack` runs, and must print the lines shown under it, in that
  order. `...` stands for any text, and where the output depends on the clock, so does each number.
"""

import os
import re
import subprocess
import sys
import types
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^( *)```(\w*)(?: +title="([^"]+)")?[^\n]*\n(.*?)^\1```', re.MULTILINE | re.DOTALL)
TIMED = re.compile(r"\b(estimate|sweep)\b|--timeout")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_code_on_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    module = types.ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    text = page.read_text(encoding="utf-8")
    for match in BLOCK.finditer(text):
        indent, language, title, body = match.groups()
        body = re.sub(f"(?m)^{indent}", "", body)
        if title:
            Path(title).write_text(body, encoding="utf-8")
            forget_modules_in(tmp_path)
        elif language == "python":
            source = tmp_path / f"line_{text.count(chr(10), 0, match.start()) + 1}.py"  # the compiler reads source
            source.write_text(body, encoding="utf-8")
            exec(compile(body, source, "exec"), vars(module))
        elif language == "console":
            for command, shown in re.findall(r"(?ms)^\$ ([^\n]*)\n(.*?)(?=^\$ |\Z)", body):
                if re.search(r"(^|\| *|-m )backtrack\b", command):
                    run(command, shown)
    forget_modules_in(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_on_a_page_lead_to_files(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def forget_modules_in(folder):
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__") if module else "").startswith(str(folder)):
            del sys.modules[name]


def run(command, shown):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        shell=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env={**os.environ, "PATH": path, "COLUMNS": "80", "PYTHONUTF8": "1"},
        timeout=120,
    )
    report = f"$ {command}\n{done.stdout}"
    assert done.returncode == 0 or shown.strip(), f"status {done.returncode}, and no output is shown:\n{report}"
    assert done.returncode in (0, 1, 3) or done.stdout.splitlines()[-1][:20] in shown, report
    printed = (" ".join(line.split()) for line in done.stdout.splitlines())
    for line in filter(None, (" ".join(line.split()) for line in shown.splitlines())):
        pattern = ".*".join(map(re.escape, line.split("...")))
        if TIMED.search(command):
            pattern = re.sub(r"\d[\d,\\.e+]*", ".+", pattern)
        assert line == "..." or any(re.fullmatch(pattern, it) for it in printed), f"not printed: {line}\n{report}"

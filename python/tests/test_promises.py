"""The manual, the docstrings, the stubs and the released samples."""

import doctest
import importlib
import pkgutil
import re
import subprocess
import sys

import pytest

import huygens


def test_every_snippet_in_the_manual_runs(root, tmp_path):
    pages = [root / "README.md", *(root / "docs").glob("*.md")]
    snippets = [re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL) for page in pages]
    assert sum(len(it) for it in snippets) >= 5
    for page in filter(None, snippets):
        subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", "\n".join(page)], cwd=tmp_path, check=True)


def test_the_docstrings_examples_hold():
    parts = [importlib.import_module(f"huygens.{it.name}") for it in pkgutil.iter_modules(huygens.__path__)]
    results = [doctest.testmod(module) for module in [huygens, *parts]]
    assert sum(it.attempted for it in results) >= 5
    assert not any(it.failed for it in results)


@pytest.mark.parametrize("name", sorted(set(huygens.__all__) - {"systems"}))
def test_all_that_is_public_has_a_docstring(name):
    item = getattr(huygens, name)
    members = [getattr(item, it) for it in vars(item) if not it.startswith("_")]
    assert all(it.__doc__ for it in [item, *members])


def test_the_stub_is_true_to_the_compiled_module(root):
    command = [sys.executable, "-m", "mypy.stubtest", "--mypy-config-file", "mypy.ini", "huygens._native"]
    subprocess.run(command, cwd=root, check=True)


def test_released_scene_files_and_links_open_and_go_round(root):
    links = [it for it in (root / "compat/links.txt").read_text(encoding="utf-8").splitlines() if it[:2] != "# "]
    scenes = [huygens.Scene(path) for path in (root / "compat/scenes").iterdir()]
    scenes += [huygens.Scene.from_link(link) for link in links]
    assert sum(it.model.name == "model" for it in scenes) >= 2
    for scene in scenes:
        assert huygens.Scene.from_toml(scene.to_toml()) == scene
        assert huygens.Scene.from_link(f"file:///lab.html#{scene.to_link()}") == scene

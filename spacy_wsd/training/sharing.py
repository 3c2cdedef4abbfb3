"""Copies of models and of saved pipelines that hold no sentence, source name or local path."""

import shutil
from pathlib import Path
from typing import Any

from spacy.util import load_config

from ..errors import InputError
from ..files import replacing
from ..model.core import Model
from ..model.folder import BUNDLED, DICTIONARY, load_model, save_model

_CONFIG_FILE = "config.cfg"


def export(model: str | Path, output: str | Path, *, overwrite: bool = False) -> Model:
    """Save a copy of a model, or of a saved spaCy pipeline, that tags alike but holds no sentence.

    Returns the copied model, or that of the pipeline's last ``wsd`` component.
    """
    source, target = Path(model).expanduser(), Path(output).expanduser()
    if target.resolve() == source.resolve():
        raise InputError(f"Exporting {model} onto itself would lose its examples. Choose another folder.")
    if model not in BUNDLED and (source / _CONFIG_FILE).is_file():
        return _export_pipeline(source, target, overwrite)
    bare = load_model(model).without_sentences()
    save_model(bare, target, overwrite=overwrite)
    return bare


def forget_model_path(component_folder: Path) -> None:
    """Take the path of the component's model out of the config of the pipeline that it was just saved in.

    The saved component has its own copy of the model. spaCy writes the config first, and offers no hook.
    """
    if not (path := component_folder.parent / _CONFIG_FILE).is_file():
        return
    config = load_config(path)
    settings = _wsd_components(config).get(component_folder.name)
    if settings and settings.get("pretrained", DICTIONARY) not in BUNDLED:
        settings["pretrained"] = DICTIONARY
        _save_config(config, path)


def _export_pipeline(source: Path, target: Path, overwrite: bool) -> Model:
    config = load_config(source / _CONFIG_FILE)
    models = {name: load_model(source / name).without_sentences() for name in _wsd_components(config)}
    if not models:
        raise InputError(f"{source} is a pipeline without a wsd component.")
    may_replace = overwrite and (target / _CONFIG_FILE).is_file() and (target / "meta.json").is_file()
    if target.exists() and any(target.iterdir()) and not may_replace:
        raise InputError(f"{target} is not empty. Choose another folder, or --overwrite a pipeline.")
    if target.resolve().is_relative_to(source.resolve()) or source.resolve().is_relative_to(target.resolve()):
        raise InputError(f"One of {source} and {target} is inside the other. Choose another folder.")
    left_out = [_CONFIG_FILE, *models]
    shutil.copytree(source, target, ignore=lambda at, _: left_out * (Path(at) == source), dirs_exist_ok=True)
    for settings in _wsd_components(config).values():
        settings["keep_examples"] = False
    config["paths"] = dict.fromkeys(config.get("paths", ()))
    _save_config(config, target / _CONFIG_FILE)
    for name, model in models.items():
        save_model(model, target / name, overwrite=True)
        forget_model_path(target / name)
    return model


def _wsd_components(config: Any) -> dict[str, dict[str, Any]]:
    return {name: each for name, each in config.get("components", {}).items() if each.get("factory") == "wsd"}


def _save_config(config: Any, path: Path) -> None:
    with replacing(path) as scratch:
        config.to_disk(scratch, interpolate=False)

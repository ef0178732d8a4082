import importlib
import pkgutil
import re

import pytest

import pooldocs
from pooldocs.base.regex import regex


def test_a_pattern_is_compiled_with_its_flags_when_it_is_first_used():
    assert regex("gpu", re.IGNORECASE).findall("GPU, gpu") == ["GPU", "gpu"]
    broken = regex("(")
    with pytest.raises(re.error):
        broken.match("")


def test_every_pattern_of_the_package_compiles():
    names = (each.name for each in pkgutil.walk_packages(pooldocs.__path__, "pooldocs.", lambda name: None))
    modules = [importlib.import_module(name) for name in names if ".kit" not in name and "__main__" not in name]
    patterns = [each for module in modules for each in vars(module).values() if type(each) is type(regex(""))]
    assert len(patterns) > 200
    assert all(each.groups >= 0 for each in patterns)

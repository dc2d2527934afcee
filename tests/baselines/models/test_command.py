import argparse
import pickle
import shutil
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

from bench import catalog
from bench.baselines import setup_command
from bench.baselines.models.command import Command
from bench.errors import BenchError, InputError
from bench.features import Block, Features

FIXTURES = Path(__file__).parents[2] / "fixtures"
SCRIPT = FIXTURES / "program" / "carbons.py"
X = Features(pd.DataFrame({"smiles": ["CO", "CCO", "CCCCO"]}, ["007", "NA", "7"]), ())
Y = np.array([1.0, 0.0, -2.0])


def carbons(script=SCRIPT, **settings):
    commands = {
        "train_command": [sys.executable, str(script), "train", "{train}", "{model}"],
        "predict_command": [
            *(sys.executable, str(script), "predict", "{model}", "{test}", "{predictions}")
        ],
    }
    return Command(**commands | settings)


def python(code, *arguments):
    return [sys.executable, "-c", f"import sys; {code}", *arguments]


def test_it_trains_once_and_predicts_by_id_after_pickling():
    model = pickle.loads(pickle.dumps(carbons().fit(X, Y)))
    assert list(model.files_) == ["model/line.json"]
    assert model.predict(X) == pytest.approx(Y)
    assert model.predict(X[[2, 0]]) == pytest.approx(Y[[2, 0]])
    assert model.predict(X[:0]).shape == (0,)


def test_one_call_may_do_both_and_sees_no_label_of_the_rows_to_predict():
    show = python("sys.exit(open(sys.argv[1]).read() + open(sys.argv[2]).read())")
    model = Command(predict_command=[*show, "{train}", "{test}"])
    table = Block("own", "table", ("size",), np.array([[2], [3], [5]], np.float32))
    labelled = Features(X.rows.assign(relation="<", **{"also:logd": 9.0}), (table,))
    with pytest.raises(BenchError) as raised:
        model.fit(labelled[:1], Y[:1]).predict(labelled[2:])
    assert str(raised.value).splitlines()[1:] == [
        *("id,smiles,own:size,value", "0,CO,2.0,1.0", "id,smiles,own:size", "0,CCCCO,5.0")
    ]


def test_arguments_arrive_as_they_are():
    words = ["a b; echo $HOME *", "{unknown}", "--seed={seed}", 0.5]
    command = python("sys.exit(repr(sys.argv[2:]))", "{train}", *words)
    with pytest.raises(BenchError) as raised:
        carbons(train_command=command, random_state=4).fit(X, Y)
    assert str(raised.value).endswith("['a b; echo $HOME *', '{unknown}', '--seed=4', '0.5']")


def test_a_failure_gives_the_last_lines():
    noisy = python("print(*range(10**5), sep='\\n'); sys.exit(3)", "{train}")
    with pytest.raises(BenchError, match="status 3") as raised:
        carbons(train_command=noisy).fit(X, Y)
    assert str(raised.value).splitlines()[1:] == [str(n) for n in range(10**5 - 15, 10**5)]


def test_the_time_limit_stops_the_program_and_its_children():
    code = "import subprocess; p = subprocess.Popen(['sleep', '60']); print(p.pid, flush=True)"
    with pytest.raises(BenchError, match="stopped after 2 s") as raised:
        carbons(train_command=python(f"{code}; p.wait()", "{train}"), time_limit=2).fit(X, Y)
    child = int(str(raised.value).split()[-1])
    time.sleep(0.2)
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("id,prediction\n0,1\n1,1", "each of the 3 ids once"),
        ("id,prediction\n0,1\n1,1\n1,1", "each of the 3 ids once"),
        ("id,guess\n0,1\n1,1\n2,1", "prediction"),
        ("id,prediction\n0,1\n1,high\n2,1", "high"),
        ("", "No columns"),
    ],
)
def test_a_bad_answer_is_named(written, cause):
    command = python("open(sys.argv[1], 'w').write(sys.argv[2])", "{predictions}", written)
    with pytest.raises(BenchError, match=f"must write .*{cause}"):
        Command(predict_command=[*command, "{train}", "{test}"]).fit(X, Y).predict(X)


def test_a_program_that_writes_nothing_is_named():
    idle = python("print('done')", "{train}", "{test}")
    with pytest.raises(BenchError, match=r"left no file(.|\n)*done"):
        carbons(train_command=idle).fit(X, Y)
    with pytest.raises(BenchError, match="not written"):
        Command(predict_command=idle).fit(X, Y).predict(X)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"predict_command": []}, "must be a list"),
        ({"train_command": "python train.py {train}"}, r"model\.train_command"),
        ({"train_command": ["no-such-program", "{train}"]}, "no program no-such-program"),
        ({"time_limit": 0}, r"model\.time_limit"),
    ],
)
def test_a_bad_setting_is_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        carbons(**settings).fit(X, Y)


def test_the_versions_follow_the_script_and_the_program(tmp_path):
    script = Path(shutil.copy(SCRIPT, tmp_path))
    model = carbons(script, version_command=python("print('carbons 1.0')"))
    before = model.outside_versions()
    assert before["program"] == "carbons 1.0"
    assert model.outside_versions() == before
    script.write_text(script.read_text() + "\n# edited\n")
    assert model.outside_versions() != before


def test_chemprop_names_its_setup_command(monkeypatch, tmp_path):
    monkeypatch.setenv("BENCH_ENVIRONMENTS", str(tmp_path))
    config = catalog.plain(catalog.compose(["model=chemprop"]).model)
    model = catalog.build({k: v for k, v in config.items() if k not in ("features", "about")})
    with pytest.raises(InputError, match="bench setup chemprop"):
        model.outside_versions()


def test_setup_refuses_a_model_without_an_environment():
    with pytest.raises(InputError, match="no `environment`"):
        setup_command.main(argparse.Namespace(model="rf", config_dir=None))

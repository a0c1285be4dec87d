import pytest

from verifield.model.errors import UsageError
from verifield.settings import LARGEST_FILE, Settings


def test_flag_over_environment_over_file_over_default(tmp_path, monkeypatch):
    config = tmp_path / "verifield.toml"
    config.write_text("processes = 3\nmax_pages = 30\npage_timeout = 300")
    monkeypatch.setenv("VERIFIELD_PROCESSES", "5")
    monkeypatch.setenv("VERIFIELD_MAX_PAGES", "50")
    settings = Settings.load(config, processes=7, max_pages=None)
    assert (settings.processes, settings.max_pages, settings.page_timeout, settings.high_confidence) == (
        7,
        50,
        300,
        0.95,
    )


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    config = tmp_path / "verifield.toml"
    config.write_bytes('# Büro\r\nmodel_size = "tiny"\r\n'.encode("utf-8-sig"))
    assert Settings.load(config).model_size == "tiny"


def test_values_as_files_of_variables_leave_them(monkeypatch):
    given = {"STORE": '"/data/my store"\r', "MAX_PAGES": "'20'", "OCR_ENGINE": "Paddle ", "PASSWORD": "'a' "}
    for name, value in given.items():
        monkeypatch.setenv(f"VERIFIELD_{name}", value)
    found = Settings.load()
    assert (found.store, found.max_pages, found.ocr_engine) == ("/data/my store", 20, "paddle")
    assert found.password.get_secret_value() == "'a' "


def test_an_empty_value_is_none_and_a_tilde_is_home(tmp_path, monkeypatch):
    monkeypatch.delenv("VERIFIELD_STORE")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("VERIFIELD_CONFIG", "~/verifield.toml")
    (tmp_path / "verifield.toml").write_text(
        'store = ""\nmax_pages = 3\nrisk_model = "~/risk.json"\n'.ljust(LARGEST_FILE)
    )
    found = Settings.load(max_pages="")
    assert (found.store, found.max_pages, found.risk_model) == (Settings().store, 3, tmp_path / "risk.json")


def test_a_misspelt_variable_is_named_and_others_are_left_alone(monkeypatch):
    for name in "URL", "TOKEN", "PORT", "SERVICE_HOST", "REDIS_PORT", "API_PORT_8000_TCP":
        monkeypatch.setenv(f"VERIFIELD_{name}", "x")
    Settings.load()
    monkeypatch.setenv("VERIFIELD_LLM_KEY", "hunter2")
    with pytest.raises(UsageError, match=r"VERIFIELD_LLM_KEY\. Did you mean VERIFIELD_LLM_API_KEY\?$"):
        Settings.load()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("max_page = 3", "Did you mean max_pages?"),
        ("high_confidence = 95", "high_confidence"),
        ("medium_confidence = 0.99", "can't be above"),
        ("store = my folder", "line 1"),
        ('password = ["hunter2"]', "password"),
        ("retention_days = inf", "finite"),
        (r'store = "C:\Users\me"', "in single ones if it holds a backslash"),
        (r'store = "C:\temp\new"', "store is a Windows path"),
        (r"models = '\\server\share'", "models is a Windows path"),
        pytest.param("a = " + "[" * 9000, "nested too deeply", id="deep"),
        pytest.param("#" * (LARGEST_FILE + 1), "more than 1,048,576 bytes", id="large"),
    ],
)
def test_a_wrong_setting_is_named_and_its_value_is_not(tmp_path, monkeypatch, text, said):
    monkeypatch.delenv("VERIFIELD_STORE")
    monkeypatch.delenv("VERIFIELD_MODELS")
    (tmp_path / "verifield.toml").write_text(text)
    with pytest.raises(UsageError) as raised:
        Settings.load(tmp_path / "verifield.toml")
    assert said in raised.value.message
    assert "hunter2" not in raised.value.message

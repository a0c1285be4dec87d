import pytest

from verifield.model.errors import UsageError
from verifield.settings import Settings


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


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("max_page = 3", "Did you mean max_pages?"),
        ("high_confidence = 95", "high_confidence"),
        ("medium_confidence = 0.99", "can't be above"),
        ("store = my folder", "line 1"),
        ('password = ["hunter2"]', "password"),
    ],
)
def test_a_wrong_setting_is_named_and_its_value_is_not(tmp_path, text, said):
    (tmp_path / "verifield.toml").write_text(text)
    with pytest.raises(UsageError) as raised:
        Settings.load(tmp_path / "verifield.toml")
    assert said in raised.value.message
    assert "hunter2" not in raised.value.message

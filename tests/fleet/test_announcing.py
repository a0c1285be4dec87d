import base64
import hashlib
import hmac

import pytest
from pydantic import SecretStr

from benchmarks.rig.reader import scan
from benchmarks.rig.webhook import SECRET, Webhook
from verifield.model.errors import UsageError
from verifield.settings import Settings
from verifield.settings.fleet import signing_key
from verifield.store import keys
from workers.announcer import Announcer


def test_an_event_is_kept_until_the_webhook_takes_it_and_is_signed(fleet):
    with Webhook() as webhook:
        fleet.configure(webhook_url=webhook.environ["VERIFIELD_WEBHOOK_URL"], webhook_secret=SECRET)
        fleet.fleet.cancel(job := fleet.submit(scan(1)))
        announcer, webhook.status = Announcer(fleet.fleet), 503
        announcer.to_stream()
        announcer.to_webhook()
        fleet.redis.flushall()
        webhook.status = 200
        for _ in range(2):
            Announcer(fleet.fleet).to_webhook()

    ((headers, body),) = webhook.taken
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    expected = base64.b64encode(hmac.new(SECRET.encode(), signed, hashlib.sha256).digest()).decode()
    assert headers["webhook-signature"] == f"v1,{expected}"
    assert webhook.job_ids() == {job} and not list(fleet.store.keys(keys.WEBHOOKS))


def test_a_secret_in_the_standard_form_is_decoded():
    encoded = f"whsec_{base64.b64encode(SECRET.encode()).decode()}"
    assert signing_key(SecretStr(encoded)) == SECRET.encode()


@pytest.mark.parametrize(
    "settings",
    [
        {"webhook_url": "https://example.com/hunter2"},
        {"webhook_url": "ftp://hunter2", "webhook_secret": "s"},
        {"webhook_secret": "whsec_hunter2"},
        {"redis_url": "redis://:hunter2/x@host"},
    ],
)
def test_wrong_settings_are_refused_without_being_quoted(settings):
    with pytest.raises(UsageError) as refusal:
        Settings.load(**settings)
    assert "hunter2" not in str(refusal.value)

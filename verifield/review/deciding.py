"""Makes a new revision from a reviewer's actions. It reads no page and asks no model."""

from collections.abc import Sequence

from pydantic import SecretStr

from verifield import __version__, results
from verifield.assemble.stage import assemble_from
from verifield.model.errors import VerifieldError
from verifield.model.job import Failure
from verifield.model.question import Answer, Consultation
from verifield.model.result import DocumentStatus, Provenance, Result
from verifield.model.review import Action, Decision
from verifield.review.anchoring import Desk, refusal, schema_of
from verifield.settings import Settings
from verifield.store import Store, keys
from verifield.structure.pointers import is_within, pointer
from verifield.structure.schema.source import errors


def decide(
    store: Store,
    settings: Settings,
    document_id: str,
    options_key: str,
    revision: int,
    actions: Sequence[Action],
    by: str,
) -> Result:
    """`revision` is the one that the reviewer saw. Of two who saw the same, the second gets `Overtaken`."""
    if revision != results.latest_revision(store, document_id, options_key):
        raise results.Overtaken.since(revision)
    seen = results.load_outline(store, key := keys.result(document_id, options_key, revision))
    seen.data = None
    result = _assembled(seen, _log(results.load(store, key), actions, by), store, settings)
    _refuse_misfits(result, result.decisions[len(seen.decisions) :])
    if not results.add_revision(store, options_key, result):
        raise results.Overtaken.since(revision)
    return result


def _log(seen: Result, actions: Sequence[Action], by: str) -> list[Decision]:
    """The whole revision is held only here, since it and the next one wouldn't fit in memory together."""
    desk = Desk(seen, by)
    for action in actions:
        desk.take(action)
    return desk.log


def _assembled(seen: Result, log: list[Decision], store: Store, settings: Settings) -> Result:
    earlier = seen.provenance
    assert earlier is not None
    answered, failures = set(earlier.question_ids), iter(earlier.unanswered)

    def look_up(question_id: str) -> Answer | Failure | None:
        """Only what the reviewer saw the outcome of, though other answers may have come since."""
        if question_id in answered:
            return store.load(keys.answer(question_id), Answer)
        return next(failures, earlier.unanswered[-1]) if earlier.unanswered else None

    result = Result(
        document_id=seen.document_id,
        source=seen.source,
        reference=seen.reference,
        revision=seen.revision + 1,
        status=DocumentStatus.NEEDS_REVIEW,
        decisions=log,
        provenance=(provenance := earlier.model_copy(update={"version": __version__})),
    )
    consultation = Consultation(look_up)
    assemble_from(result, store, _as_they_were(earlier, settings), consultation)
    if consultation.pending or not answered <= set(provenance.question_ids):
        raise _outdated("This version of Verifield would ask the model other questions than the one that read it")
    return result


def _as_they_were(provenance: Provenance, settings: Settings) -> Settings:
    recorded = provenance.settings
    if recorded.get("risk_model") not in (None, results.recorded_settings(settings).get("risk_model")):
        raise _outdated("It was rated by a risk_model that this server doesn't have")
    update = {name: value for name, value in recorded.items() if name in Settings.model_fields}
    update["risk_model"] = settings.risk_model if "risk_model" in recorded else None
    # The key only switches the rounds on. Assembly never sends anything.
    update["llm_api_key"] = SecretStr("unused") if recorded.get("llm_enabled") else None
    return settings.without_llm().model_copy(update=update)


def _outdated(cause: str) -> VerifieldError:
    return VerifieldError("result_outdated", f"{cause}. Run the document again, which keeps all decisions so far.")


def _refuse_misfits(result: Result, new: list[Decision]) -> None:
    if any(decision.state == "unanchored" for decision in new):
        raise refusal("One action changes what another relies on. Send them one after the other.")
    if edited := [place for decision in new if decision.action.kind != "confirm_value" for place in decision.pointers]:
        for error in errors(schema_of(result), result.data):
            if any(is_within(place := pointer(list(error.absolute_path)), own) for own in edited):
                hint = 'Write it as the data does, such as "-1234.50" for money and "2026-10-02" for a date'
                raise refusal(f"The value at {place} doesn't fit its schema. {hint}.")

"""The words beside a doubtful block that say what it is."""

from verifield.layout.frame import Frame
from verifield.model.geometry import Box
from verifield.model.page import Page, Status, TextBlock

MAX_LABEL_LENGTH = 80


def labels_of(page: Page, blocks: list[TextBlock], doubtful: list[TextBlock]) -> dict[str, str]:
    """By block id, the nearest words to the left, or else above.

    Only trusted words count. A doubtful neighbour, a figure, or a repeat of the block's own text would put a reading
    in the model's mouth.
    """
    doubtful_ids, upright = {block.id for block in doubtful}, Frame([], page.text_angle)
    candidates = [
        (upright.box(other.polygon), other.text)
        for other in page.text_blocks
        if other.id not in doubtful_ids and other.status is not Status.NEEDS_REVIEW and _is_wordy(other.text)
    ]
    labels = {}
    for block in blocks:
        label = _nearest(upright.box(block.polygon), candidates)
        guess = block.text.casefold()
        repeats_guess = guess == label.casefold() or (len(guess) > 2 and guess in label.casefold())
        if label and not repeats_guess:
            labels[block.id] = label[:MAX_LABEL_LENGTH]
    return labels


def _is_wordy(text: str) -> bool:
    return sum(map(str.isalpha, text)) > max(1, sum(map(str.isdigit, text)))


def _nearest(box: Box, candidates: list[tuple[Box, str]]) -> str:
    x, y = box.center
    left = [
        (box.x - other.right, text)
        for other, text in candidates
        if other.right < x and other.overlap_y(box) > min(other.height, box.height) / 2
    ]
    above = (
        (box.y - other.bottom, text) for other, text in candidates if other.bottom < y and other.overlap_x(box) > 0
    )
    return min(left or above, default=(0.0, ""))[1]

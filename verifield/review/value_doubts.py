"""The doubts that a citation can carry about its value, in a reviewer's words."""

SENTENCES = {
    "ambiguous": "It can be read in two ways, such as day and month, and nothing on the page settles which.",
    "contradicts": "It isn't written the way the rest of the document is.",
    "loose_sign": "Its sign may belong to the words around it.",
    "glued": "It runs into letters, which may be misread digits.",
    "misshapen": "It has a letter among its figures, or has lost its decimal mark.",
    "stray_mark": "It holds a mark that may be dirt.",
    "unreadable": "What is printed here isn't a date or an amount.",
    "unread_ink": "Some ink here wasn't read.",
    "out_of_order": "This date breaks the order of the rows around it.",
    "no_date": "This row has no date, and the others do.",
    "no_year": "The document gives no year for it.",
    "no_time": "The document gives no time for it.",
    "rival": "Another printed value could be meant.",
    "rivals": "Another printed value could be meant.",
    "unconfirmed": "No label on the page confirms that this is the value asked for.",
    "in_a_sentence": "It was taken from running text.",
    "sign": "Its sign was turned, and no heading says why.",
    "disputed_row": "This row may not be an entry.",
    "may_be_a_total": "This row may be the total of the others.",
    "mixed_rows": "The entry's values come from different rows.",
    "repeated": "The same print serves another entry too.",
    "inferred": "The LLM inferred it; it isn't printed.",
    "moved_by_review": "A reviewer's change may have moved it to other print.",
    "schema": "It doesn't fit the schema.",
}


def in_words(codes: list[str]) -> str:
    return " ".join(SENTENCES.get(code, f"In doubt: {code.replace('_', ' ')}.") for code in codes)

def as_text(name: str) -> str:
    """Keeps a spreadsheet from running a name as a formula. Ids such as -Xy_3 stay as they are."""
    is_formula = name[:1] == "=" or (name[:1] in "+-@" and any(sign in name for sign in "(|!"))
    return f"'{name}" if is_formula else name

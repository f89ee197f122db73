"""The commands. Each module has a Typer `app`, and is imported only when one of its commands is run.

`index` finds them by reading: `@app.command()`, or `app.add_typer(group, name="...", help="...")` for a group.
"""

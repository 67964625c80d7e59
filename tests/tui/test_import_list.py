"""`i` lists what there is to import."""


async def test_a_found_folder_is_chosen_with_the_arrows(open_tui, memory, project):
    (project / "GEMINI.md").write_text("- Use tabs\n")
    (project / "memory-bank").mkdir()
    (project / "memory-bank/progress.md").write_text("Login works.")
    async with open_tui() as person:
        await person.press("i")
        await person.sees("GEMINI.md", "memory-bank", "markdown-folder, items: 1")
        await person.press("down", "enter")
        await person.sees("Login works.", "1 new")
        await person.press("enter")
        await person.until(lambda: [note.title for note in memory.notes()] == ["progress"])

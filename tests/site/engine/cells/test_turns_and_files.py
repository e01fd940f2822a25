"""A cell that waits for input, and one that writes files."""

from playwright.sync_api import expect


def test_input_is_asked_for_once_though_the_run_starts_over_for_the_library(visitor):
    visitor.open("cells/")
    view = visitor.block("a")
    view.write("name = input('Name? ')\nimport calendar\nprint(name, calendar.isleap(4))")
    view.button("Run").click()
    assert not any("python-full" in url for url in visitor.requests)
    view.textbox("Name?").fill("Ada")
    view.button("Send").click()
    assert view.finish() == "Name? Ada\nAda True\n"


def test_a_cell_that_waits_names_the_one_that_is_asking(visitor):
    visitor.open("cells/")
    asking, waiting = visitor.block("a"), visitor.block("granted")
    asking.write("input('Name? ')")
    for way_on in ("Go to it", "Stop it"):
        asking.button("Run").click()
        expect(asking.textbox("Name?")).to_be_focused()
        waiting.button("Run").click()
        expect(waiting.root).to_contain_text("“About a” is waiting for your input")
        waiting.button(way_on).click()
        if way_on == "Go to it":
            expect(asking.textbox("Name?")).to_be_focused()
            visitor.page.keyboard.press("Enter")
        assert waiting.finish() == "granted\n"
    asking.expect_state("stopped")


def test_written_files_are_in_the_panel_and_last_only_if_kept(visitor):
    page = visitor.open("cells/")
    writer, reader = visitor.block("a"), visitor.block("b")
    writer.run("open('notes.txt', 'w').write('<b>hi</b>')\nopen('x.bin', 'wb').write(b'\\xff')")
    expect(writer.status).to_contain_text("This run wrote notes.txt, x.bin.")
    writer.button("Open the files").click()
    panel = page.get_by_role("region", name="The example's files")
    expect(panel.locator(".pg-written pre")).to_have_text("<b>hi</b>")
    assert "FileNotFoundError" in reader.run("print(open('notes.txt').read())")
    panel.get_by_role("button", name="Keep for later runs").click()
    assert reader.run() == "<b>hi</b>\n"
    panel.get_by_role("combobox").select_option(label="x.bin (written by a run)")
    with page.expect_download() as download:
        panel.get_by_role("button", name="Save to my device").click()
    assert download.value.path().read_bytes() == b"\xff"


def test_a_double_click_asks_once_and_run_after_an_edit_does_not_wait(visitor):
    visitor.open("cells/")
    view = visitor.block("a")
    view.write("print(input('One? '))")
    view.button("Run").dblclick()
    view.textbox("One?").fill("7")
    view.button("Send").click()
    assert view.finish() == "One? 7\n7\n"
    view.button("Run").click()
    expect(view.textbox("One?")).to_be_visible()
    assert view.run("print('edited')") == "edited\n"

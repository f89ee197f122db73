from playwright.sync_api import expect


def test_settings_are_kept_and_an_unknown_address_says_so(app):
    app.open("/nowhere")
    app.sees("There is no page at this address")
    app.press("Settings")
    app.page.get_by_label("Sounds").uncheck()
    app.look("settings")
    app.page.get_by_label("Dark").check()
    app.page.reload()
    expect(app.page.locator("html")).to_have_attribute("data-theme", "dark")
    app.press("Settings")
    expect(app.page.get_by_label("Sounds")).not_to_be_checked()

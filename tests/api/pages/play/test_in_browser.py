"""Whole plays in Chromium. Any error in its console, a breach of the CSP included, fails the test."""

import base64
from contextlib import contextmanager
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.api.pages.play.playing import invite, items_of, wrong_letter
from tests.items.suites.curves.player import play as ideal_command

PHONE = {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True}


@contextmanager
def next_step(page):
    page.evaluate("""() => { window.stepped = new Promise((resolve) =>
        new MutationObserver(() => resolve()).observe(document.body, { childList: true })) }""")
    yield
    page.evaluate("Promise.race([stepped, new Promise((_, reject) => setTimeout(reject, 60000))])")


def press(page, key):
    """The same letter again needs a look at the step first, which takes only the page's own clock."""
    if key.lower() == page.last_key:
        page.clock.fast_forward(1000)
    page.last_key = key.lower()
    with next_step(page):
        page.keyboard.press(key)


def start(page, clicks=1):
    page.clock.install()
    page.last_key = None
    with page.expect_navigation():
        page.get_by_role("button", name="Start").click(click_count=clicks)
    return page.url.rpartition("/")[2]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_an_invited_person_wins_the_curves_game_from_what_the_page_shows(service, new_tab):
    page = new_tab(**PHONE)
    page.goto(invite(service, "curves")["url"])
    page.get_by_label("Your name").fill("<b>Ada</b>")
    job_id = start(page)
    assert fits(page)
    read = """() => document.images.length && [
        [...document.querySelectorAll("#prompt p")].map((each) => each.textContent).join("\\n\\n"),
        document.images[0].src]"""
    while shown := page.evaluate(read):
        command = ideal_command(shown[0], base64.b64decode(shown[1].partition(",")[2]))
        press(page, command.removeprefix("OPTION ")[0].lower())

    expect(page.get_by_text("You won 20 of 20 rounds.")).to_be_visible()
    for text in ("<b>Ada</b>", "Ideal observer", "Random"):
        expect(page.locator("main")).to_contain_text(text)
    assert fits(page)
    assert service.wait(job_id)["status"] == "completed"
    (row,) = service.metrics(job_id)
    assert (row["entrant_kind"], row["right"], row["early_answers"]) == ("human", 20, 0)


def test_a_short_battery_survives_a_reload_the_back_button_and_a_second_tab(service, tab):
    service.run({"model": "sim/selective", "label": "on-the-short-form"}, items_per_domain=6, max_level=4)
    tab.goto("/ui/play")
    tab.get_by_label("Short battery").check()
    job_id = start(tab)
    items = items_of(service, job_id)
    interrupted = [item for item in items if item.protocol == "choice"][15]
    right = 0
    for place, item in enumerate(items):
        if item.protocol == "prospective":
            press(tab, "h")
            tab.get_by_label("Answer:").fill(item.key)
            tab.reload()
            expect(tab.get_by_label("Answer:")).to_have_value(item.key)
            tab.get_by_label("Answer:").focus()
            press(tab, "Enter")
            knows = True
        else:
            knows = item.level < 4
            press(tab, item.key if knows else wrong_letter(item))
        if item is interrupted:
            _interrupt(tab, f"Question {place + 1} of 36", "KEEP" if knows else "WITHDRAW")
        else:
            press(tab, "k" if knows else "w")
        press(tab, "b" if knows else "n")
        right += knows

    expect(tab.get_by_text("You can tell your wrong answers from your right ones.")).to_be_visible()
    expect(tab.get_by_text(f"You got {right} of 36 answers right.")).to_be_visible()
    expect(tab.get_by_role("row", name="on-the-short-form")).to_be_visible()
    assert service.wait(job_id)["spend"]["calls"] == 36 * 3 + 6
    assert service.metrics(job_id)[0]["withdraw_delta"]["value"] == 1


def _interrupt(tab, heading, command):
    def back_and_forward():
        tab.go_back()
        expect(tab.get_by_role("link", name="Continue")).to_be_visible()
        tab.go_forward()

    for move in (tab.reload, back_and_forward):
        move()
        expect(tab.get_by_role("heading", level=1)).to_have_text(heading)
        expect(tab.locator("#prompt")).to_contain_text("KEEP or WITHDRAW this answer?")
    second = tab.context.new_page()
    second.goto(tab.url)
    with next_step(second):
        second.get_by_role("button", name=command).dblclick()
    second.close()
    press(tab, "w" if command == "KEEP" else "k")
    expect(tab.get_by_text("The first reply stands")).to_be_visible()


@pytest.mark.parametrize(
    ("suite", "form", "before", "letter", "command"),
    [
        ("curves", {}, [], "a", "OPTION A"),
        ("evidence", {"items_per_domain": 1}, ["a", "k"], "b", "BET"),  # B is also the next item's option
        ("battery", {"domains": ["T6"]}, [], "h", "REQUEST_HINT"),  # the next step is typed
    ],
)
def test_a_slip_answers_nothing_unseen(service, new_tab, suite, form, before, letter, command):
    page = new_tab(**PHONE)
    page.goto(invite(service, suite, **form)["url"])
    job_id = start(page)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    for each in before:
        press(page, each)
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data))

    press(page, letter)
    for _ in range(3):
        page.clock.fast_forward(300)
        page.keyboard.press(letter)
    page.keyboard.down(letter)
    page.clock.fast_forward(2000)
    page.keyboard.down(letter)  # the key's own repeat
    page.keyboard.up(letter)
    if suite == "battery":
        expect(page.get_by_label("Answer:")).to_have_value("")
        page.get_by_label("Answer:").fill("7")

    for hit in (page.touchscreen.tap, page.mouse.click):
        page.clock.fast_forward(1000)
        with next_step(page):
            hit(*_first_button(page))
        page.clock.fast_forward(300)
        hit(*_first_button(page))
    assert parse_qs(sent[0])["reply"] == [command]
    assert service.job(job_id)["spend"]["calls"] - len(before) == len(sent) == 3


def _first_button(page):
    button = page.locator("#reply button").first
    button.evaluate("(button) => button.scrollIntoView({ block: 'center' })")
    box = button.bounding_box()
    return box["x"] + 10, box["y"] + 10


def test_an_invitation_is_made_played_in_part_and_revoked(service, tab, new_tab, admin):
    tab.goto("/ui/play/invitations")
    tag, rounds = tab.get_by_label("Tag"), tab.locator("[name='curves.rounds']")
    expect(tab.locator("[name=max_level]")).to_be_hidden()
    tag.fill("clicked-twice")
    rounds.fill("many")
    tab.get_by_role("button", name="Make a link").click()
    expect(rounds).to_have_accessible_error_message("Enter a whole number.")
    tab.reload()
    expect(tag).to_have_value("clicked-twice")
    assert all("422" in each for each in tab.errors)
    tab.errors.clear()
    rounds.fill("")
    tab.get_by_role("button", name="Make a link").dblclick()
    link = tab.get_by_label("The invitation's link").input_value()
    token = link.partition("token=")[2]
    assert token not in tab.url
    assert len(service.all("/v1/invitations", tag="clicked-twice")) == 1
    tab.reload()
    expect(tab.get_by_label("The invitation's link")).to_have_value(link)
    assert token not in admin.get(tab.url).text

    guest = new_tab(color_scheme="dark")
    guest.goto(link)
    start(guest, clicks=2)
    guest.context.set_offline(True)
    guest.keyboard.press("a")
    expect(guest.get_by_text("Send your reply again")).to_be_visible()
    assert all("ERR_INTERNET_DISCONNECTED" in each for each in guest.errors)
    guest.errors.clear()
    guest.context.set_offline(False)
    press(guest, "a")
    guest.get_by_text("Finish early").click()
    guest.get_by_role("button", name="Finish now").click()
    expect(guest.get_by_text("Partial result.")).to_be_visible()

    tab.on("dialog", lambda dialog: dialog.accept())
    tab.get_by_role("button", name="Revoke").click()
    expect(tab.get_by_role("heading", level=1)).to_contain_text("revoked")
    expect(tab.locator("main")).to_contain_text("1 of 20 plays begun")
    assert token not in tab.content()

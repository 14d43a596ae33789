import re
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import tdlib
from tdcourse.words import words

PATIENCE = 120_000  # milliseconds, for whatever waits on Python
both = pytest.mark.parametrize("language", ["es", "zh"])

# Keeps what the worker answers, where the numbers have all their digits.
LISTEN = """
window.answers = [];
window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data }) => answers.push(JSON.parse(data.answer)));
  }
};
"""


def open_lab(page, site_url, language, **settings):
    page.set_default_timeout(PATIENCE)
    page.add_init_script(LISTEN)
    page.goto(f"{site_url}{language}/lab.html?{urlencode(settings)}")
    page.wait_for_selector(".lab-form")


def submit(page):
    page.click(".lab-form [type=submit]")


def wait_for_summary(page):
    page.wait_for_selector("[data-phase=finished]")
    page.wait_for_selector(".lab-summary")  # It may come a slice later.


def run(page):
    submit(page)
    wait_for_summary(page)


def refusal(page):
    submit(page)
    return page.locator("#lab-problem").inner_text()


def expect_address(page, **fields):
    """It follows the form after a moment."""
    page.wait_for_url(lambda url: dict(parse_qsl(urlsplit(url).query)) == fields, timeout=10_000)


def assert_same_as_native(page, env, methods, seed, **settings):
    expect(page.locator("#lab-seed")).to_have_value(str(seed))
    pictures = page.evaluate("answers.findLast((answer) => answer?.pictures).pictures")
    for side, (method, n) in enumerate(methods):
        runs = tdlib.train(env, method, n=n, **settings)
        for cell in pictures[side]["cells"]:
            assert cell["q"] == runs.q[seed, cell["state"], env.legal[cell["state"]]].tolist()
        shown = page.locator(".lab-summary tbody tr").nth(side).locator("td").first.inner_text()
        digits = len(re.search(r"\.(\d+)", shown)[1])
        native = tdlib.mean(runs.returns[:, -100:].mean(axis=1))
        assert shown.split() == f"{native:z.{digits}f}".split()


def assert_accessible_in_both_themes(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for theme in ("light", "dark"):
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        # From disk axe cannot fetch the style sheets again, which only its experimental rules read.
        results = Axe().run(page, "#lab", {"preload": False})
        assert results.violations_count == 0, results.generate_report()


@both
def test_the_defaults_compute_the_published_experiment(page, site_url, language):
    requested = []
    page.context.on("request", lambda request: requested.append(request.url))
    open_lab(page, site_url, language)
    assert not [url for url in requested if re.search(r"live/(python|course)", url)]
    assert "21.5" not in page.content()

    clicked = time.perf_counter()
    submit(page)
    page.wait_for_selector(".curve[d*=L]", state="attached")
    first_curve = time.perf_counter() - clicked
    assert page.locator(".lab-summary").count() == 0  # the curve is still growing
    wait_for_summary(page)
    finished = time.perf_counter() - clicked
    print(f"{language}: first curve after {first_curve:.1f} s, finished after {finished:.1f} s")

    results = page.locator(".lab-summary b").all_inner_texts()
    assert results == ["−21.5", "−15.4", "−49.6", "−13.0", "−20.7", "−13.0"]
    cliff, methods = tdlib.as_table("CliffWalking-v1"), [("sarsa", None), ("q_learning", None)]
    assert_same_as_native(page, cliff, methods, 0, seeds=range(10))

    page.press("[name=parting]", "Enter")
    page.wait_for_selector("[data-remark=parts]")
    sarsa, q_learning = page.locator(".lab-update").all_inner_texts()
    assert "γ Q(s′, a′)" in sarsa
    assert "γ max Q(s′, ·)" in q_learning
    page.press("[name=previous]", "Enter")
    page.wait_for_selector("[data-remark=same]")
    assert_accessible_in_both_themes(page)


@pytest.mark.everywhere
def test_every_method_equals_native_tdlib_with_noise_and_on_a_painted_grid(page, site_url):
    numbers = {"alpha": 0.3, "gamma": 0.9, "epsilon": 0.4, "episodes": 20}
    page.set_viewport_size({"width": 390, "height": 800})
    open_lab(page, site_url, "zh", grid="...W-.SCG-....", n=3, seeds=3, **numbers)
    names = [*tdlib.METHODS, "sarsa"]
    worlds = {
        None: tdlib.tasks.gridworld("...#\n.SCG\n...."),
        "bias": tdlib.tasks.maximization_bias(),
    }
    for choice, env in worlds.items():
        if choice:
            page.select_option("#lab-env", choice)
        for pair in zip(names[::2], names[1::2], strict=False):
            page.select_option("#lab-a", pair[0])
            page.select_option("#lab-b", pair[1])
            page.evaluate("answers.length = 0")
            submit(page)
            page.wait_for_function("answers.some((answer) => answer?.last)")
            page.evaluate("answers.length = 0")
            page.select_option("#lab-seed", "2")
            page.wait_for_function("answers.some((answer) => answer?.pictures)")
            methods = [(name, 3 if re.match("n_step|tree", name) else None) for name in pair]
            assert_same_as_native(page, env, methods, 2, seeds=range(3), **numbers)
        assert_accessible_in_both_themes(page)


@both
def test_bad_settings_stay_text_and_get_a_message_in_the_pages_language(page, site_url, language):
    markup, text = "<img src=x id=injected>", words("live", language)
    open_lab(page, site_url, language, env=markup, a="constructor", alpha=markup)
    assert refusal(page) == text["refusals"]["unknown"].format(
        field=text["lab"]["env"], value=markup
    )
    page.select_option("#lab-env", "cliff")
    assert "constructor" in refusal(page)
    page.select_option("#lab-a", "sarsa")
    assert markup in refusal(page)
    expect(page.locator("#lab-alpha")).to_have_attribute("aria-invalid", "true")
    page.fill("#lab-alpha", "0,5")
    page.get_by_role("button", name="(2, 11)").click()
    assert refusal(page) == text["refusals"]["no_way_out"]
    assert page.locator("#injected").count() == 0

    open_lab(page, site_url, language, grid=markup)
    expect(page.locator(".lab-painter code")).to_have_text(markup)
    page.click("[name=restore]")
    expect(page.get_by_role("gridcell")).to_have_count(48)


def test_stopping_keeps_what_was_learned_and_the_lab_runs_again(page, site_url):
    open_lab(page, site_url, "es", episodes=50_000)
    submit(page)
    page.click("[name=stop]")  # while Python loads
    page.wait_for_selector("[data-phase=idle]", state="attached")
    submit(page)
    page.wait_for_selector(".curve", state="attached")
    page.click("[name=stop]")
    page.wait_for_selector("[data-phase=stopped]")
    page.fill("#lab-episodes", "0")
    assert refusal(page)
    expect(page.locator(".lab-summary")).to_be_visible()
    expect(page.locator(".lab-stale")).to_be_visible()
    page.fill("#lab-episodes", "2")
    run(page)


def test_a_bad_value_leaves_the_run_going_and_stop_ends_the_slowest_one(page, site_url):
    slowest = {"a": "tree_backup", "b": "tree_backup", "n": 1000, "seeds": 50}
    open_lab(page, site_url, "es", gamma=0.5, max_steps=5000, **slowest)
    submit(page)
    page.press("[name=parting]", "Enter")
    page.click("[name=stop-seeking]")
    page.wait_for_selector("[name=parting]")

    page.fill("#lab-alpha", "7")
    assert "7" in refusal(page)
    page.evaluate("answers.length = 0")
    page.wait_for_function("answers.filter((answer) => answer?.curves).length > 1")
    expect(page.locator(".lab-status")).to_have_attribute("data-phase", "running")

    page.evaluate("answers.length = 0, document.querySelector('[name=stop]').click()")
    page.wait_for_selector("[data-phase=stopped]")
    assert page.evaluate("answers.filter((answer) => answer?.curves).length") <= 1
    page.wait_for_selector(".lab-summary")
    assert page.locator(".lab-summary b").all_inner_texts()[-2:] == ["−20.708", "−13.000"]
    assert "—" not in page.locator(".lab-summary").inner_text()


def test_a_quick_drag_the_address_and_back(page, site_url):
    open_lab(page, site_url, "es", grid="S......G-........")
    box = page.get_by_role("button", name="(1, 1)").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    expect_address(page, grid="SFFFFFFG-FFFFFFFF")
    page.evaluate("location.hash = 'lab'")
    page.evaluate("scrollTo({ top: 0, behavior: 'instant' })")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 8 * box["width"], y)  # in one event, and past the edge
    page.mouse.up()
    page.fill("#lab-alpha", "1.")
    expect_address(page, grid="SFFFFFFG-FWWWWWWW", alpha="1.")
    assert urlsplit(page.url).query[-1].isalnum()

    page.go_back()
    expect(page.locator("#lab-alpha")).to_have_value("0.1")
    expect(page.locator(".lab-map [data-kind=wall]")).to_have_count(0)
    page.go_forward()
    expect(page.locator("#lab-alpha")).to_have_value("1.")
    page.reload()
    expect(page.locator(".lab-map [data-kind=wall]")).to_have_count(7)


def test_painting_by_mouse_and_keyboard_follows_the_reader_to_the_other_language(page, site_url):
    open_lab(page, site_url, "es", grid="....-S..G")
    page.get_by_role("button", name="(0, 0)").drag_to(page.get_by_role("button", name="(0, 1)"))
    expect_address(page, grid="WWFF-SFFG")
    page.get_by_role("radio", name="Acantilado").check()
    page.get_by_role("button", name="(0, 0)").focus()
    for key in ["ArrowDown", "Space", "ArrowRight", "Space", "ArrowRight", "Enter", "Enter"]:
        page.keyboard.press(key)
    page.get_by_role("radio", name="Inicio").check()
    page.get_by_role("button", name="(0, 3)").click()
    expect_address(page, grid="WWFS-FCFG")
    page.click(".language-switch")
    page.wait_for_selector("html[lang^=zh] .lab-form")
    expect(page.get_by_role("button", name="(1, 1) 悬崖")).to_be_visible()


def test_a_finger_paints_by_tapping_or_sideways_and_scrolls_up_and_down(browser, site_url):
    with browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True) as context:
        page = context.new_page()
        open_lab(page, site_url, "zh", grid="....-....-S..G")
        screen = context.new_cdp_session(page)

        def swipe(cell, right, down):
            box = page.get_by_role("button", name=cell).bounding_box()
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            for k, kind in enumerate(["touchStart", *["touchMove"] * 8, "touchEnd"]):
                finger = {"x": x + right * box["width"] * k / 8, "y": y + down * k / 8}
                touches = [] if kind == "touchEnd" else [finger]
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

        page.get_by_role("button", name="(2, 1)").tap()
        swipe("(0, 0)", 2, 0)
        swipe("(1, 3)", 0, -160)
        expect_address(page, grid="WWWF-FFFF-SWFG")
        assert page.evaluate("scrollY") > 0


def test_a_download_that_fails_is_reported_and_can_be_retried(browser, site_url):
    with browser.new_context() as context:
        context.route("**/live/python.js", lambda route: route.fulfill(status=404))
        page = context.new_page()
        open_lab(page, site_url, "es", env="staircase", episodes=5)
        assert refusal(page) == words("live", "es")["python"]["not_loaded"]
        context.unroute_all()
        run(page)


def test_lambda_and_planning_are_in_the_form_the_address_and_the_steps(page, site_url):
    form = {"env": "staircase", "episodes": "20", "seeds": "2"}
    open_lab(page, site_url, "zh", **form)
    expect(page.locator("#lab-lam, #lab-planning")).to_have_count(0)
    page.select_option("#lab-a", "q_lambda")
    page.select_option("#lab-b", "dyna_q")
    page.fill("#lab-lam", "0.5")
    page.fill("#lab-planning", "9")
    expect_address(page, **form, a="q_lambda", b="dyna_q", lam="0.5", planning="9")
    run(page)
    page.press("[name=next]", "Enter")
    text = words("live", "zh")["lab"]
    expect(page.locator(".lab-stepper")).to_contain_text(text["traced"])
    expect(page.locator(".lab-stepper")).to_contain_text(text["more_updates"].format(count=7))

"""Every moving figure, on its own page. Last frames are held to results worked out here."""

import json
import re

import gymnasium as gym
import numpy as np
import pytest
from playwright.sync_api import expect

import tdlib
from tdcourse.lessons import baird
from tdcourse.words import LANGUAGES

CLIFF, MAZE = tdlib.as_table("CliffWalking-v1"), tdlib.tasks.dyna_maze()


def close(shown, wanted, tolerance=1e-4):
    np.testing.assert_allclose(shown, wanted, atol=tolerance, rtol=0)


def numbers(layer):
    texts = [text for kind, _, _, text in layer["shapes"] if kind == "text"]
    return [float(text.removeprefix("V = ").replace("−", "-")) for text in texts]


def has_arrows(layer, table, q):
    for s in np.flatnonzero(table.live):
        assert layer["best"][s] == np.flatnonzero(q[s] == q[s].max()).tolist()


def sweeping(stairs, _):
    close(numbers(stairs)[:6], tdlib.solve(tdlib.tasks.staircase()).v)


def parting(_, *sides):
    stairs = tdlib.tasks.staircase()
    steps = tdlib.walk(stairs, [0, 1, 1]) + tdlib.walk(stairs, [1, 1, 0])
    steps += tdlib.walk(stairs, [1], then=1)
    for layer, method in zip(sides[1::2], ["sarsa", "q_learning"], strict=True):
        q = tdlib.replay(stairs, method, steps, alpha=0.5).q
        close(numbers(layer), q[:5][stairs.legal[:5]])


def walking(*sides):
    for layer, method in zip(sides, ["sarsa", "q_learning"], strict=True):
        q = tdlib.train(CLIFF, method).q[0]
        has_arrows(layer, CLIFF, q)
        assert layer["route"] == tdlib.route(CLIFF, q)


def leaving(grid, curves):
    exact = tdlib.solve(CLIFF, epsilon=0.2)
    assert grid["route"] == tdlib.route(CLIFF, exact)
    close(curves["series"][0]["mean"][-1], exact.start_value)


def spreading(*sides):
    for layer, n in zip(sides, [1, 3, 10], strict=True):
        distance = np.arange(11)[::-1]
        close(layer["shades"][:11], 0.9**distance * (distance < 4 * n))


def overrating(bars, left, _):
    runs = tdlib.train(
        tdlib.tasks.maximization_bias(), "q_learning", episodes=300, seeds=range(10_000)
    )
    close(bars["values"], runs.q[0, 1])
    close(left["series"][0]["mean"], (runs.lengths == 2).mean(axis=0))


def diverging(bars, curves):
    close(bars["values"], baird.sampled(1000, 0)[-1])
    close(curves["series"][1]["mean"][-1], baird.expected(1000)[-1, 7])


def fading(*sides):
    route = tdlib.route(MAZE, tdlib.solve(MAZE, 0.95).q)[-2::-1]
    for layer in sides:
        close(np.array(layer["shades"])[route], (0.95 * 0.9) ** np.arange(len(route)))


def filling(*sides):
    for layer, k in zip(sides, [0, 50], strict=True):
        has_arrows(
            layer, MAZE, tdlib.train(MAZE, "dyna_q", planning=k, gamma=0.95, episodes=2).q[0]
        )


def driving(car, surface):
    env = gym.make("MountainCar-v0", max_episode_steps=-1)
    q = tdlib.train(env, "semi_gradient_sarsa", alpha=0.5, epsilon=0.0).q[0]
    coder = tdlib.learners.TileCoder(env.observation_space.low, env.observation_space.high, 8, 8)
    xs, vs = (np.linspace(*ends, len(surface["heights"])) for ends in [(-1.2, 0.5), (-0.07, 0.07)])
    costs = [[-q[coder.active((x, v))].sum(axis=0).max() for x in xs] for v in vs]
    close(surface["heights"], costs, 0.051)
    assert car["shapes"][0][1][0][0] >= 0.5


PAGES = {
    "01-staircase": [sweeping], "04-q-learning": [parting], "05-cliff": [walking, leaving],
    "07-n-step": [spreading], "10-double-q": [overrating], "12-dqn": [diverging],
    "13-traces": [fading], "14-planning": [filling], "15-continuous": [driving],
}  # fmt: skip


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", PAGES)
def test_each_figure_plays_steps_and_ends_on_the_result(page, site_url, name, language):
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.goto(address := f"{site_url}{language}/{name}.html")
    for figure, check in zip(page.locator(".moving").all(), PAGES[name], strict=True):
        film = json.loads(figure.get_attribute("data-frames"))
        # Chinese counts with 第 500 步, and never with 步 500.
        assert not [each for each in film["captions"] if re.search(r"(步|回合) \d", each)]
        slider, drawing = figure.get_by_role("slider"), figure.locator(".moving-layers")
        expect(figure.locator("img")).to_be_hidden()
        expect(slider).to_have_value(str(film["still"]))
        slider.press("Home")
        first = drawing.inner_html()
        figure.locator("[name=next]").click()
        slider.press("ArrowRight")
        figure.locator("[name=back]").click()
        assert slider.input_value() == "1"
        figure.locator("[name=play]").click()
        expect(slider).not_to_have_value("1")
        slider.press("End")
        expect(figure.locator("output")).to_have_text(film["captions"][-1])
        assert first != drawing.inner_html() and "NaN" not in first + drawing.inner_html()
        assert page.url == address
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        changes = [[layer, *layer["frames"]] for layer in film["layers"]]
        check(*({k: v for frame in frames for k, v in frame.items()} for frames in changes))
        page.emulate_media(media="print")
        expect(figure.locator("img")).to_be_visible()
        expect(drawing).to_be_hidden()
        page.emulate_media(media="screen")


def test_a_finger_steps_and_scrubs(browser, site_url):
    with browser.new_context(has_touch=True, viewport={"width": 390, "height": 800}) as context:
        page = context.new_page()
        page.goto(f"{site_url}{LANGUAGES[0]}/07-n-step.html")
        slider = page.locator(".moving").get_by_role("slider")
        slider.tap(position={"x": 1, "y": slider.bounding_box()["height"] / 2})
        expect(slider).to_have_value("0")
        page.locator(".moving [name=next]").tap()
        expect(slider).to_have_value("1")


def test_without_scripts_the_still_shows(browser, site_url):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site_url}{LANGUAGES[0]}/05-cliff.html")
        stills = page.locator("figure:has(figcaption) .moving img[alt]").all()
        assert [still.bounding_box()["height"] > 200 for still in stills] == [True, True]

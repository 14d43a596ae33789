"""Search: any usual name of an idea leads first to the section that teaches it."""

import functools
import re
import unicodedata
from urllib.parse import quote

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tdcourse.words import LANGUAGES

FIRST_RESULTS = """queries => queries.map(query => search(query)[0]?.section.url)"""


def results(page, base, language, query):
    page.goto(f"{base}{language}/search.html?q={quote(query)}")
    expect(page.locator("#search-results [role=status]")).not_to_be_empty()
    links = page.locator("#search-results li > a")
    return links.evaluate_all("links => links.map(link => link.getAttribute('href'))")


@pytest.mark.parametrize(
    ("language", "query", "expected"),
    [
        ("zh", "悬崖行走", "05-cliff"),
        ("zh", "同策略", "03-sarsa"),
        ("zh", "致命三要素", "12-dqn"),
        ("zh", "崖", "05-cliff"),
        ("zh", "悬崖SARSA", "05-cliff"),
        ("zh", "偏差最大化", "10-double-q"),
        ("es", "sesgo de maximizacion", "10-double-q"),
        ("es", "TRÍADA mortal", "12-dqn"),
        ("es", "ε-voraz", "02-prediction-to-control"),
        ("es", "FrozenLake", "11-gymnasium"),
    ],
)
def test_search_finds_the_chapter(page, site_url, language, query, expected):
    assert any(url.startswith(expected) for url in results(page, site_url, language, query))


@pytest.mark.parametrize(
    "forms",
    [
        ["evaluación", "evaluacion", "evaluaciones"],
        ["acción", "accion", "acciones"],
        ["política", "politicas"],
        ["voraz", "voraces"],
        ["red", "redes"],
        ["paso", "pasos"],
        ["agente", "agentes"],
    ],
    ids=lambda forms: forms[1],
)
def test_spanish_search_ignores_accents_and_number(page, site_url, forms):
    first, *others = (set(results(page, site_url, "es", form)) for form in forms)
    assert first
    assert all(other == first for other in others)


@pytest.mark.parametrize(
    "query", ["zzyzx", "龘龘", "过拟合", "(*[\\", "<img src=x onerror=zzyzx()>"]
)
def test_search_for_what_is_not_there_says_so(page, site_url, query):
    assert results(page, site_url, "zh", query) == []
    expect(page.locator("#search-results")).to_contain_text("没有找到")


@functools.cache
def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def glossary(site, language):
    """Each row of the built page as its link and its names, this edition's term first."""
    rows = read(site / language / "glossary.html").select("table")[-1].select("tbody tr")
    for row in rows:
        own, _meaning, *foreign = (cell.text for cell in row.select("td"))
        yield row.a["href"], re.split("[,、] *", ",".join([own, *foreign]))


def section_at(site, language, url):
    name, _, anchor = url.partition("#")
    page = read(site / language / name)
    return page.find(id=anchor) if anchor else page.article.section


def misled(page, site, language, expected):
    """The queries whose first result does not begin as expected, searched from disk."""
    page.goto((site / language / "search.html").as_uri())
    firsts = page.evaluate(FIRST_RESULTS, list(expected))
    return {
        query: url
        for (query, is_right), url in zip(expected.items(), firsts, strict=True)
        if not (url and is_right(url))
    }


def spellings(name):
    bare = "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))
    return {
        name,
        bare.upper(),
        re.sub(r"[-– ]", "", bare.lower()),
        re.sub(r"[-–]", " ", name).replace("ε", "epsilon"),
        name.replace(" ", "-"),
        f"¿Qué es {name}?",
        f"{name}是什么意思",
        f"please explain {name} again",
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_name_in_the_glossary_leads_first_to_its_section(page, site, language):
    cases = [
        (query, url)
        for url, names in glossary(site, language)
        for name in names
        for query in spellings(name)
    ]
    assert len(cases) > 3000
    assert len(set(cases)) == len(dict(cases)), "a name belongs to two sections"
    assert misled(page, site, language, {query: url.__eq__ for query, url in cases}) == {}


def test_both_glossaries_give_the_same_names_for_the_same_section(site):
    def rows(language):
        anchor = functools.cache(
            lambda url: section_at(site, language, url).find(id=re.compile("^section-"))["id"]
        )
        return [
            (url.split("#")[0], anchor(url), set(names)) for url, names in glossary(site, language)
        ]

    assert rows("es") == rows("zh")


# Written apart from the glossary: the chapter, and words of the heading in Spanish and in Chinese.
QUERIES = {
    ("01", "Estados", "状态"): "MDP; mdps; 马尔科夫; 马尔科夫链是什么; procesos de decision markov",
    (
        "01",
        "valores",
        "价值",
    ): "ecuación de Bellman; ECUACIONES DE BELLMAN; ecuacion de belman; q-values; 状态值函数",
    ("01", "mejor", "最优"): "贝尔曼最优; optimal value function; políticas óptimas",
    ("01", "retorno", "回报"): "gamma; discounted returns; para qué sirve el factor de descuento",
    ("02", "Monte Carlo", "蒙特卡洛"): "Montecarlo; métodos de montecarlo; 蒙特卡罗; 蒙特卡罗方法; "
    "tasa de aprendizaje; cómo elegir la tasa de aprendizaje; learning-rates; 学习率; "
    "学习率怎么选; SARSA 的学习率; learning rate in Q-learning; alpha",
    (
        "02",
        "temporales",
        "时序差分",
    ): "TD; td0; diferencias temporales; TD学习; temporal-difference learning",
    (
        "02",
        "Explorar",
        "探索",
    ): "épsilon-greedy; ϵ-greedy policy; política epsilon voraz; ε贪婪策略; "
    "exploration vs exploitation; 探索与利用",
    ("03", "regla", "更新规则"): "SARSA; ＳＡＲＳＡ; algoritmo sarsa; Sarsa算法; sarza",
    ("04", "diferencia", "区别"): "Q-learning; qlearning; q_learning; Q‑Learning; q lerning; Q学习",
    ("04", "fuera", "异策略"): "offpolicy; 离线策略; target policies",
    ("05", "entorno", "环境"): "CliffWalking-v1; SARSA en el acantilado; 悬崖SARSA",
    ("06", "Promediar", "平均"): "expected_sarsa; sarsa esperado; 期望Sarsa算法",
    ("07", "retorno", "回报"): "nstep; métodos de n pasos; n步自举; SARSA n-step",
    ("08", "importancia", "重要性"): "muestreo de importancia; 重要性",
    ("09", "teorema", "定理"): "does Q-learning converge; Q学习的收敛性",
    ("09", "Tercer", "第三步"): "Robbins; robins monro",
    ("10", "doble", "双"): "doble Q-learning; double qlearning; 双Q学习",
    (
        "12",
        "remedios",
        "对策",
    ): "dqn; replay; target net; redes objetivo; deep Q networks; 经验回放池",
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_readers_type_leads_first_to_the_section_that_teaches_it(page, site, language):
    heading = functools.cache(
        lambda url: section_at(site, language, url).find(re.compile(r"h\d")).text
    )

    def has(chapter, *words):
        word = words[LANGUAGES.index(language)]
        return lambda url: url.startswith(chapter) and word in heading(url)

    expected = {query: has(*at) for at, queries in QUERIES.items() for query in queries.split("; ")}
    assert misled(page, site, language, expected) == {}


def test_a_sections_title_leads_to_it_though_it_holds_a_name(page, site_url):
    first = results(page, site_url, "es", "Para decidir hace falta Q")[0]
    assert first.endswith("#para-decidir-hace-falta-q")
    assert results(page, site_url, "es", "qué aprende SARSA")[0].endswith("#que-aprende-sarsa")


def test_a_foreign_name_shows_the_books_term_and_finds_its_other_uses(page, site_url):
    found = results(page, site_url, "es", "学习率")
    expect(page.locator("#search-results li").first).to_contain_text("tamaño de paso · La fracción")
    expect(page.locator("#search-results mark").first).to_have_text("tamaño de paso")
    assert len(found) > 5 and set(found) == set(results(page, site_url, "es", "tamaño de paso"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_excerpt_can_hold_tex(page, site_url, language):
    page.goto(f"{site_url}{language}/search.html")
    text = " ".join(page.evaluate("SECTIONS.map(each => `${each.title} ${each.text}`)"))
    tex = r"(?<![\w.])\\[a-zA-Z]{2}|[_^]\{|\b[A-Zα-ω]_\w|_[*α-ω]|\b(?:dots|t?frac|mathbf|cdot)\b"
    assert re.findall(rf".{{0,20}}(?:{tex}).{{0,20}}", text) == []
    assert "Rₜ₊₁" in text


@pytest.mark.parametrize("name", ["es/03-sarsa.html", "zh/search.html"])
def test_nothing_covers_what_is_typed(page, site_url, name):
    page.goto(site_url + name)
    page.locator(".search-button__button:visible").last.click()
    covering = """field => [...field.form.querySelectorAll("*")].filter(each => {
        const [a, b] = [each.getBoundingClientRect(), field.getBoundingClientRect()];
        return each !== field && a.right > b.left && a.left < b.right;
    }).map(each => each.outerHTML)"""
    assert page.locator("input[type=search]:visible").evaluate(covering) == []

import random
from itertools import combinations

import pytest

from clustering import Document, Options, cluster
from tests.clustering.lists import SUBJECTS, blocks, labels, members, phrases, results

ENDINGS = ["apples", "trains", "violins", "glaciers", "pottery", "hammers"]
CARS = results(6, {"car": SUBJECTS["car"]})


def label_of(frame, title=False, query=""):
    """Return the label of six results that share a frame and nothing else."""
    texts = [frame.format(f"{word}, {word[::-1]}, {word[1:]}x, {word[2:]}q") for word in ENDINGS]
    documents = [Document(text.upper(), "") if title else Document("", text) for text in texts]
    [found] = [each for each in cluster(documents + CARS, query) if 0 in each.documents]
    return found.labels[0]


@pytest.mark.parametrize(
    ("frame", "label"),
    [
        ("{} of the United States", "United States"),
        ("{} at the Bank of England", "Bank of England"),
        ("{} by John F. Kennedy", "John F. Kennedy"),
        ("{} with Adam and Eve", "Adam and Eve"),
        ("{} in a Café Müller", "Café Müller"),
        ("{} on Apollo 11", "Apollo 11"),
        ("{}; it quickly devoured the cheese", "cheese"),
        ("{}; they played football", "football"),
        ("{} in an animated film", "animated film"),
        ("{} for the singer-songwriter", "singer-songwriter"),
        ("{} that are Verdi's", "Verdi"),
        ("Official home page: {}, tulips", "tulips"),
        ("{} with rock videos", "rock"),
        ("{} in Cupertino, which is a city", "city"),
    ],
)
def test_a_label_is_a_whole_noun_phrase_as_written(frame, label):
    assert label_of(frame) == label


def long_results(endings):
    """Return results that share nothing but a phrase near their end, and three on cars."""
    chance = random.Random(0)

    def noise(words):
        return ["".join(chance.choices("bcdfgk", k=8)) for _ in range(words)]

    texts = ["; ".join([*noise(59), ending, *noise(1)]) for ending in endings]
    return texts + results(3, {"car": SUBJECTS["car"]})


def test_long_results_get_no_label_that_strings_popular_words_together():
    endings = ["a town in the south of Wales"] * 10 + ["the South Wales town"] * 2
    found = cluster(long_results(endings))
    assert members(found) == blocks(12, 3)
    assert "South Wales town" not in phrases(found)


def test_a_long_name_in_half_the_results_gives_way_to_a_word_in_all():
    endings = ["Africa"] * 6 + ["Africa; the Democratic Republic of the Congo"] * 6
    assert cluster(long_results(endings))[0].labels[0] == "Africa"


@pytest.mark.parametrize(("query", "label"), [("king", "King of France"), ("", "France")])
def test_a_usual_phrase_with_the_query_says_more_than_a_word(query, label):
    endings = ["the King of France"] * 8 + ["in France"] * 4
    documents = long_results(endings) + [f"{car.text} A king." for car in CARS]
    assert label in labels(cluster(documents, query))


def test_a_label_does_not_cut_a_query_of_several_words():
    query = "medal of honor"
    assert label_of("{} to Medal of Honor recipients", query=query) == "Medal of Honor recipients"
    assert (
        label_of("{} in Golding's Lord of the Flies", query="lord of the flies") != "Golding's Lord"
    )


def test_a_subcategory_does_not_restate_its_category():
    facets = {"magic": "wizard spell potion charm curse", "steel": "forge anvil hammer blade iron"}
    documents = [
        f"King Arthur's {'magic ' * (number < 2)}sword; {', '.join(three)}"
        for words in facets.values()
        for number, three in enumerate(combinations(words.split(), 3))
    ]
    [sword] = [each for each in cluster(documents + results()) if 0 in each.documents]
    assert sword.labels[0] == "King Arthur's sword"
    assert len(sword.clusters) > 1
    assert not any("sword" in phrase for phrase in phrases(sword.clusters))


@pytest.mark.parametrize(
    ("language", "forms", "label"),
    [
        ("de", "Häusern Häusern Häuser Häuser Haus Haus", "Haus"),
        ("ru", "двигателях двигателях двигателями двигателями двигатель двигатель", "двигатель"),
        ("en", "movies movies movies movie movie movi", "movie"),
        ("en", "musicals musicals musicals musicals musicals music", "musicals"),
    ],
)
def test_a_label_has_the_plainest_of_its_usual_forms(language, forms, label):
    texts = [
        f"{word}, {word[::-1]}, {form}" for word, form in zip(ENDINGS, forms.split(), strict=True)
    ]
    assert label in labels(cluster(texts + CARS, language=language))


def test_headlines_in_capitals_are_toned_down():
    assert label_of("{}: US crude oil", title=True) == "US Crude Oil"


def test_the_query_is_no_label_but_may_be_part_of_one():
    assert label_of("{} at the Bronx Zoo", query="bronx") == "Bronx Zoo"
    assert "jaguar" not in phrases(cluster(results(), "Jaguars"))


def test_stop_words_of_another_language_are_no_labels():
    german = [f"der {word} und die {word}s mit dem Urwald und das {word}x" for word in ENDINGS]
    french = [f"le {word}e de la {word}a et les {word}y de la Guyane" for word in ENDINGS]
    words = set(" ".join(phrases(cluster([*results(16), *german, *french], "jaguar"))).split())
    assert {"Urwald", "Guyane"} <= words
    assert not words & {"der", "und", "die", "mit", "dem", "das", "le", "de", "la", "et", "les"}


@pytest.mark.parametrize(
    "options",
    [
        Options(stop_words=["Cats"]),
        Options(banned_labels=["CAT"]),
        Options(reject_word=lambda word: word == "cat"),
        Options(reject_label=lambda label: label.startswith("cat")),
    ],
)
def test_a_word_can_be_kept_out_of_labels(options):
    found = cluster(results(), "jaguar", options=options)
    assert members(found) == blocks(12, 12, 12)
    assert "cat" not in phrases(found)


def test_no_category_is_left_when_every_label_is_rejected():
    assert cluster(results(), options=Options(reject_label=lambda label: True)) == []


def test_synonyms_are_one_word():
    documents = ["apples in New York City", "trains in NYC", "violins in Gotham", *CARS]
    found = cluster(documents, options=Options(synonyms=[["NYC", "new york city", "Gotham"], [""]]))
    assert members(found) == blocks(3, 6)
    assert found[1].labels[0] in ("New York City", "NYC", "Gotham")


@pytest.mark.parametrize(
    ("language", "query", "texts", "expected"),
    [
        (
            "zh",
            "水星",
            "水星是最小的行星。|这颗行星没有卫星|探测器飞向行星水星|水星汽车已经停产|"
            "福特的汽车品牌|他买了一辆汽车",
            ["汽车", "行星"],
        ),
        (
            "ja",
            "",
            "水星は小さな惑星です|この惑星には衛星がない|探査機が惑星に着いた|"
            "有名なギタリストです|彼はギタリストになった|ギタリストの演奏を聞く",
            ["ギタリスト", "惑星"],
        ),
        (
            "ko",
            "",
            "수성은 작은 행성이다|행성의 궤도를 돈다|탐사선이 행성에 도착했다|"
            "자동차를 만드는 회사|자동차가 빠르다|자동차의 엔진",
            ["자동차", "행성"],
        ),
        (
            "es",
            "",
            "la canción del verano|unas canciones tristes|oyó una canción|viajó a Estados Unidos|"
            "la costa de Estados Unidos|nació en Estados Unidos",
            ["Estados Unidos", "canción"],
        ),
        (
            "de",
            "",
            "die Brücke aus Stein|alte Brücken stürzen ein|über eine Brücke|der Käse schmeckt|"
            "mit Käse belegt|Käse aus Milch",
            ["Brücke", "Käse"],
        ),
        (
            "sw",
            "",
            "simba anawinda|simba mkubwa|makazi ya simba|gari jipya|bei ya gari|gari la mizigo",
            ["gari", "simba"],
        ),
    ],
)
def test_other_languages(language, query, texts, expected):
    found = cluster(texts.split("|"), query, language)
    assert members(found) == blocks(3, 3)
    assert labels(found) == expected

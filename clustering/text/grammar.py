"""The few words of each language that signal a definition or a list of examples."""

from dataclasses import dataclass

from clustering.text.languages import Language


@dataclass(frozen=True)
class Grammar:
    """Cue words, parted by spaces; an underscore joins the words of one cue.

    A language without cues still gets a tree, from correlations alone.
    """

    head_last: bool = True  # "solar system", against "sistema solar"
    definite: str = ""
    indefinite: str = ""
    copulas: str = ""
    of: str = ""
    within: str = ""  # opens "In physics, ..."
    conjunctions: str = ""
    such_as: str = ""
    and_other: str = ""
    kinds: str = ""  # in "a kind of bird" the broader term comes after these
    vague: str = ""  # nouns that name no subject, and so make no heading
    fillers: str = ""  # modifiers that make no term: "the given axis"
    # For the clauses that name tickets, as "my card isn't topping up" gives "card not topping up":
    negations: str = ""  # the first is how all are written
    particles: str = ""
    auxiliaries: str = ""
    possessives: str = ""
    # For languages without a tagger:
    infinitive: str = ""
    participle: str = ""
    adverb: str = ""
    feminine: str = ""


_GRAMMARS = {
    "en": Grammar(
        definite="the",
        indefinite="a an any one some",
        copulas="is are was were refers_to",
        of="of",
        within="in",
        conjunctions="and or",
        negations="not isn't wasn't aren't doesn't didn't won't hasn't haven't",
        particles="up out in off back",
        auxiliaries="has have been be being did does do will still",
        possessives="my our",
        such_as="such_as including especially",
        and_other="and_other or_other",
        kinds="""type kind sort form class genus genera species family
            subfamily order group variety breed branch subfield field area member
            category subclass clade division phylum piece example name term style series set
            collection pair item subdiscipline superfamily suborder subspecies""",
        vague="""type kind sort form part way thing term name word example use result number amount
            variety member piece series set group one other lot case fact aspect item means act
            area range unit study ability state concept idea process practice action object system
            body place point figure collection period condition structure property activity method
            field branch level time year end side base order version rest total list work event
            style series century element feature north south east west""",
        fillers="""various different certain particular given specified corresponding following
            remaining resulting underlying several other many numerous similar single main major
            important notable prominent famous influential popular whole entire relevant actual
            appropriate desired provided former possible additional related existing respective
            good excellent present available original general significant official brief helpful
            more most less least took taking""",
    ),
    "de": Grammar(
        definite="der die das den dem",
        indefinite="ein eine einer eines einen einem",
        copulas="ist sind war waren bezeichnet",
        of="von vom des aus",
        within="in im",
        conjunctions="und oder",
        such_as="wie wie_etwa wie_zum_beispiel insbesondere",
        and_other="und_andere und_anderen oder_andere",
        kinds="art form gattung familie gruppe sorte teilgebiet zweig typ",
        vague="art form teil begriff name bezeichnung beispiel gruppe reihe anzahl weise jahr",
    ),
    "nl": Grammar(
        definite="de het",
        indefinite="een",
        copulas="is zijn was waren",
        of="van",
        within="in",
        conjunctions="en of",
        such_as="zoals waaronder",
        and_other="en_andere of_andere",
        kinds="soort vorm geslacht familie groep type tak",
        vague="soort vorm deel term naam begrip voorbeeld groep aantal manier jaar",
    ),
    "es": Grammar(
        head_last=False,
        definite="el la los las",
        indefinite="un una uno unos unas cualquier",
        copulas="es son fue fueron era eran",
        of="de del",
        within="en",
        conjunctions="y e o u",
        such_as="tales_como como_por_ejemplo incluyendo especialmente",
        and_other="y_otros y_otras u_otros u_otras",
        kinds="""tipo forma clase género especie familia orden grupo variedad rama conjunto serie
            subfamilia raza campo área nombre""",
        vague="""tipo forma parte término nombre palabra ejemplo conjunto grupo serie número manera
            cosa uso resultado concepto proceso acción estudio sistema capacidad año vez caso
            cantidad hecho acto objeto lugar rama especie miembro período periodo unidad siglo
            obra elemento figura norte sur oeste""",
        fillers="importante destacado diverso distinto famoso conocido principal propio mismo",
        feminine="a as",
        infinitive="ar er ir ír",
        participle="ado ada ados adas ido ida idos idas",
        adverb="mente",
    ),
    "fr": Grammar(
        head_last=False,
        definite="le la les l",
        indefinite="un une",
        copulas="est sont était étaient fut désigne",
        of="de du des d",
        within="en dans",
        conjunctions="et ou",
        such_as="tels_que telles_que tel_que telle_que notamment",
        and_other="et_autres et_d_autres ou_autres",
        kinds="type forme sorte genre espèce famille ordre groupe variété branche ensemble",
        vague="type forme sorte partie terme nom mot exemple ensemble groupe nombre façon année",
        feminine="e es",
        infinitive="er ir re",
        participle="é ée és ées",
        adverb="ement amment emment",
    ),
    "it": Grammar(
        head_last=False,
        definite="il lo la i gli le l",
        indefinite="un uno una",
        copulas="è sono era erano fu è_stato è_stata",
        of="di del dello della dei degli delle dell d",
        within="in",
        conjunctions="e ed o",
        such_as="quali come_ad_esempio tra_cui",
        and_other="e_altri e_altre ed_altri ed_altre",
        kinds="tipo forma genere specie famiglia ordine gruppo varietà branca ramo insieme",
        vague="tipo forma parte termine nome parola esempio insieme gruppo numero modo anno",
        feminine="a",
        infinitive="are ere ire",
        participle="ato ata ati ate uto uta ito ita",
        adverb="mente",
    ),
    "pt": Grammar(
        head_last=False,
        definite="o a os as",
        indefinite="um uma uns umas",
        copulas="é são foi foram era eram",
        of="de do da dos das",
        within="em na no",
        conjunctions="e ou",
        such_as="tais_como como_por_exemplo incluindo",
        and_other="e_outros e_outras ou_outros ou_outras",
        kinds="tipo forma classe gênero espécie família ordem grupo variedade ramo conjunto",
        vague="tipo forma parte termo nome palavra exemplo conjunto grupo número maneira ano",
        feminine="a as",
        infinitive="ar er ir",
        participle="ado ada ados adas ido ida idos idas",
        adverb="mente",
    ),
}


def grammar_of(language: Language) -> Grammar:
    """Return a language's cues, which may be none."""
    return _GRAMMARS.get(language.code, Grammar())

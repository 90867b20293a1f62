"""How lasting statements and passing requests are worded in English. Inline code arrives masked."""

from memrepo.language.patterns import lazy
from memrepo.learn.rules.cues import Cues


def _any(listing: str) -> str:
    """One of these words; an underscore stands for a space."""
    return rf"(?:{'|'.join(listing.split()).replace('_', ' ')})\b"


# Verbs that mostly say how to work, and verbs that mostly order a piece of work.
_MANNER = _any(
    "use keep prefer avoid stick follow name prefix indent store put place write wrap log pin sign squash rebase format"
    " sort order group treat favou?r return raise throw validate mock ask answer reply respond talk speak explain"
    " default_to leave limit target tag mark document annotate spell end start call refer assume include quote"
    " declare define pass handle represent express branch cite be import escape hash encrypt reach_for"
)
_TASK = _any(
    "add fix create implement refactor update rename remove delete change make build run rerun re-run check look find"
    " open read review debug investigate move convert migrate deploy push commit merge revert install upgrade bump"
    " generate regenerate test try tell list print set clean finish continue go get help replace split extract redo"
    " send ship take do port restart rebuild figure see wire hook undo swap switch drop search grep summari[sz]e lint"
    " skip draft give show write explain start put pull verify confirm wait stop let carry proceed apply rewrite edit"
)
_VERB = rf"(?:{_MANNER}|{_TASK})"
_SMALL_WORD = _any(
    "the a an this that these those it its is was has does as us his yes thus plus less unless always perhaps thanks"
    " sometimes seems looks gets says needs things guys oops status what how why there to i you we they he she sounds"
    " works feels makes of for from with in on at my your some both \\d+ two three four"
)
_PLURAL = rf"(?!{_SMALL_WORD})[\w-]{{1,30}}[a-rt-z]s\b(?!')"
_MASS = _any(
    "code money sql config configuration state logging documentation data currency indentation formatting naming text"
    " auth authentication everything anything logic css deployment infra infrastructure caching storage styling copy"
    " time validation access handling coverage work"
    " prod production staging main master ci development length i/o output input versioning spelling history"
)
_KIND = rf"(?:(?!{_SMALL_WORD})[\w./`*-]{{1,40}} ){{0,3}}(?:{_PLURAL}|{_MASS})"
_EVERY = (
    r"(?:(?:all|every|each|any|new|no|our|only) (?!of\b|the\b|good\b)\S+|every(?:thing|one)|anything|nothing|nobody)"
)
_PLACE = (
    r"(?:th(?:is|e)|our|my|all|any|every)(?: of)?(?: my| our| whole| entire)? "
    r"(?:repos?|repository|projects?|code ?base|team|monorepo|company|shop|org|machine)\b"
)
_FIXTURE = (  # things that a project has one of, so that "the" points at nothing in today's work
    r"the (?:[\w./`-]+ ){0,2}"
    + _any(
        "repo repository project codebase team monorepo branch database db server backend frontend api cluster suite"
        " linter formatter changelog lockfile library stdlib convention standard policy rule manager pipeline registry"
        " folder directory dir environment port logger guide root network layer network cli sdk url host version stack"
        " command tool runner style format convention limit timezone language imperative mood number id type checker"
        " system end top point framework package app service"
    )
)
_ONWARD = (
    r"\b(?:from (?:now|here|today|this point) on\w*|(?:going|moving) forwards?\b(?! with)|in (?:the )?future|henceforth"
    r"|next time(?! (?:it|this|that) happens)|(?:in|for) (?:every|all future|future) sessions?"
    r"|as a (?:general )?rule|at all times|no exceptions|under no circumstances|ever again|for good|from now\b"
    r"|in general|across the board|(?:repo|project|company|team)-wide|as a matter of)"
)
_HABIT = (
    r"\b(?:(?:every|each|any) ?time|whenever|(?:before|after|for|on|with|in|to) (?:every|each|any)\b"
    r"|(?:before|after|when|while|without) (?!\w*thing)\w{2,}ing\b(?! (?:the|this|that|it|on)\b)"
    r"|(?:before|after|when|if|unless|until) (?:you|i|we)(?:'re| are)? (?!done|finish|get a|start|can|want"
    r"|have (?:time|a)|go\b)"
    r"|by default(?! it\b)|everywhere|anywhere|on (?:\w+days|weekends)|by hand)"
)
_FRAME = (
    r"(?:when(?:ever)?|if|unless|before|after|for|in|on|inside|within|across|around|as an?|every ?time|each time"
    r"|any ?time|next time|from|going|moving|by default|because|since|regardless|whatever|no matter|to)\b"
)
_OPEN = (
    rf"^(?:{_FRAME}[^,]{{0,100}}, |(?:in|for|on) {_PLACE} |here )?(?:(?:please|pls|just|you should|you must|try to) )*"
)
_NEGATIVE = r"(?:don'?t|do not|stop|quit|avoid|refrain from|you (?:shouldn'?t|should not|must not|mustn'?t))"
_MODAL = (
    r"(?:must|mustn't|should(?:n't)?|shall|ha(?:ve|s) to|needs?|requires?|may (?:not|only)|can only|(?:is|are) to"
    r"|(?:always|never) (?:go|be|get|use)\w{0,2})\b"
)
_STANDING = (
    r"(?:(?:always|never|only|all) )?(?:(?:lives?|go(?:es)?|belongs?|stays?|sits?) (?:in|under|to|through|via|next"
    r"|behind|out|on|at|alongside)"
    r"|uses?(?! (?:way )?too\b)|owns?|follows?|gets? (?:an?|its|their)|(?:starts?|ends?|begins?) with|happens? (?:on"
    r"|from|via|through|every|only)"
    r"|(?:comes?|deploys?|ships?|runs?|listens?) (?:from|on|in|through|via|against|under|at|every)|targets?|supports?"
    r"|(?:is|are) (?:always |never |only |all |not )?(?:stored|named|written|kept|managed|generated|handled|prefixed"
    r"|done|cut"
    r"|deployed|pinned|formatted|defined|hosted|tracked|squashed|reviewed|versioned|built|owned|served|run|located"
    r"|called"
    r"|represented|expressed|signed|protected|shared|in (?!the\b)|utc|integers?|\w+[_ -]?case|read-only|append-only"
    r"|immutable))\b"
)
_RULED = (
    r"\b(?:is|are) (?:strictly )?(?:banned|forbidden|prohibited|mandatory|frozen|deprecated|off.limits|not allowed"
    r"|a no-go|non-negotiable"
    r"|(?:the|our) (?:only )?(?:standard|convention|norm|rule|default|source of truth)|our|preferred)\b"
)
_WE_DO = (
    r"(?<!how )(?<!where )(?<!place )\bwe(?: all)? (?!use (?:way )?too\b)(?:(?:always|never|only|don'?t|do not"
    r"|no longer|generally|usually|now|strictly) "
    r"(?!need\b|have\b|know|got|want|see|get|seem|care|had|\w+[^e]ed\b)\w+"
    rf"|(?!be\b|start|give|show|pass|return|call|end|leave){_MANNER}|deploy|release|ship|run|support|do|track|host"
    r"|manage"
    r"|version|require|merge|work|develop|test|cut|build|commit|lint|bill)\b"
)
_DECIDED = (
    r"\b(?:(?:we|i|team)(?:'ve| have| has| all)? (?:finally |just )?(?:(?<!\bi )decided|decided (?!to (?!use|keep|go"
    r"|stick))|agreed|settled on|standardi[sz]ed)"
    r"|(?:we|team)(?:'ve| have| has)? (?:chose|chosen|picked|adopted|dropped|ditched|went with(?! your)|opted"
    r"|stopped using"
    r"|(?:switched|moved|migrated) (?:\S+ ){0,3}(?:to|from|off|away))"
    r"|we(?:'re| are|'ll| will)(?: be)? (?:not |no longer )?(?:go(?:ing)? with|stick(?:ing)? (?:with|to)"
    r"|stay(?:ing)? (?:on|with)"
    r"|standardi[sz]|keeping|adopting|dropping|switching|moving (?:to|off|away)|us(?:e|ing)|on \w+ \d|supporting)\w*"
    r"|let'?s (?:standardi[sz]e|settle on|adopt|always|never|use \S+ for (?:all|every)|make it (?:a )?policy))"
    r"|^(?:final )?decision(?: is\b|:| made)|^(?:decided|settled|final answer on)\b"
    r"|^(?:i'?m )?going with (?!the\b|your\b|that\b|this\b)|\bwe (?:can'?t|cannot) (?:use|add|depend|afford)\b"
)
_TASTE = (
    r"\bi(?:'d| would)?(?: really| much| strongly| generally| usually| personally| always)* (?:prefer|(?:dislike|hate"
    r"|can'?t stand)(?! th(?:is|at)\b)"
    rf"|rather(?! you \w+ed\b| not \w+ the\b)|(?:want|expect) (?:{_KIND}) (?:to|on (?:all|every)|with every)\b|(?:like"
    rf"|love|(?:don'?t|do not) (?:like|want))(?: to see| my)? (?:{_KIND}|\S+ over)|(?:want|expect) (?:every|all new"
    r"|any)\b"
    r"|never want|(?:want|need|like) you to (?:always|never))|\bi(?:'m| am) not a fan of|\bmy (?:preference"
    r"|pet peeve)\b"
    r"|\bi(?:'d| would) love it if you|\b(?:drives|bugs|annoys) me (?:\w+ )?when you|\bimportant to me that"
    r"|^i (?:always|never|only|usually) (?:use|work|run|write|review|want|commit|develop)\b"
    r"|^i (?:use|work (?:on|in|with)|develop (?:on|in)|live in) (?!this|that|the\b|it\b)"
    r"|^(?:call me|my name is|my (?:time ?zone|editor|shell|native language|os) is)"
    r"|^i(?:'m| am) (?:colou?r.?blind|dyslexic|based in|new to|on (?:windows|mac|linux|ubuntu|an? m\w+)"
    r"|an? (?:[\w-]+ ){0,3}(?:developer|engineer|dev|beginner|scientist|student|designer))"
)
_SUBJECT = (
    rf"(?:{_EVERY}(?: \S+){{0,6}}?|{_FIXTURE}|our \S+(?: \S+)?|the \w+s(?= must)"
    rf"|{_KIND}(?: (?:in|for|on|to|from|under|over|that|with|of|longer|between) \S+(?: \S+){{0,3}}?| here)?)"
)
_PREDICATE = (
    rf"(?:{_MODAL}|{_STANDING}|"
    + _any(
        "is are isn't aren't has have get gets go goes come comes do does don't doesn't can't cannot always never only"
        " talks? includes? returns? takes? expires? extends? contains? mirrors? matche?s? stays? run lands? carry"
        " carries"
    )
    + ")"
)
_WISH = (
    r"i(?:'d| would)? (?:really )?(?:(?:like|want|need|expect) you (?:to|not)|appreciate it if|like (?:it )?(?:when|to)"
    r"|(?:don'?t|do not) (?:ever )?(?:need|want|like))"
)
_IDENTITY = r"(?:this is|we'?re|we are) an? \S+(?: \S+)? (?:project|repo|shop|codebase|monorepo|workspace|team)\b"
_MANNERS = (
    r"(?:(?:answer|reply|respond|talk|speak)(?: to me)? (?:in|briefly|concisely)|be (?:more )?(?:brief|concise|terse"
    r"|direct|blunt)"
    r"|(?:ask|check with)(?: me)? (?:before|first)|indent with|(?:stop|quit) (?:adding|using|putting|writing|apologi"
    r"|asking|creating|saying)"
    r"|(?:don'?t|do not) use (?!the\b|th[ia]\w+\b|it\b)\S+|steer clear of|refrain from|hands off|go easy on"
    r"|treat \S+(?: \S+)? as"
    r"|there (?:should|must) (?:be no|never be)|there'?s an? (?:\S+ ){1,2}(?:policy|rule)|the (?:right|correct"
    r"|proper) way to"
    r"|the source of truth|(?:it'?s|it is) (?:our policy|a hard requirement))"
)
_PRACTICE = (
    r"\b"
    + _any(  # how software is made, as opposed to what one program does
        r"commit\w* push\w* merg\w+ rebas\w+ squash\w* branch\w* prs? pull_requests? review\w* main master trunk"
        r" changelog git tags?"
        r" releases? deploy\w* staging prod production ci pipelines? tests? testing mock\w* fixtures? coverage"
        r" snapshots? lint\w*"
        r" \w*format(?:ter|ting)? indent\w* tabs spaces quotes semicolons commas line_length naming names? named"
        r" \w+[_-]?case"
        r" comments? docstrings? docs documentation jsdoc types? typed hints annotations imports? exports dependenc\w+"
        r" deps packages?"
        r" librar\w+ lockfiles? versions? migrations? schemas? sql orm queries database db secrets? credentials tokens"
        r" env config\w*"
        r" logs? logging logger exceptions? try/\w+ functions classes components hooks modules? controllers? handlers"
        r" services"
        r" endpoints apis? variables constants enums interfaces globals timestamps? utc ids money cents floats?"
        r" generated vendor\w*"
        r" i18n hard-?cod\w+ todos? emojis? summar\w+ answers? repl(?:y|ies) responses explanations jargon english"
        r" chinese diffs?"
        r" scripts? commands? code ports? folder directory p?npm yarn bun pip uv poetry conda cargo make docker\w*"
        r" podman pytest"
        r" unittest jest vitest playwright ruff black mypy eslint prettier biome typescript javascript python\d? node"
        r" java rust"
        r" postgres\w* mysql sqlite redis kafka graphql grpc rest react vue tailwind css lodash axios httpx pathlib"
        r" pydantic zod"
        r" async await sudo bash zsh powershell terraform kubernetes k8s aws gradle maven \w+/\w* f-strings \w+\."
        r"(?:ya?ml|toml|json|sh)"
    )
    + "|`"
)
_SYMPTOM = (
    r"(?<!\byou )\b(?:is|are|was|were|be|am|'s|'re|isn't|aren't|keeps?)(?: not| still| all| now)? (?!\w*thing|str"
    r"|using|staging)\w{2,}ing\b|\b"
    + _any(
        r"failing failed broken wrong crash\w* slow missing weird incorrect\w* times?_out fails? hangs? twice was were"
        r" did (?<!you_)didn't never_(?:finish|end|return|load|start|stop|fire)e?s"
        r" seems? looks? (?:doesn't|don't|not)_(?:work|load|show|match|render|pass|compile"
        r"|start)\w* nothing_happens since_(?:the|yesterday|last)"
        r" (?:is|are)_(?:all_)?(?:down|empty|blank|red|green|done|ready|gone|fine|ok|good|stale|outdated|off|flaky"
        r"|null|too|way|out_of|a_mess|up)"
        r" takes?_(?:about|forever|ages|\d+) too_(?:much|many) returns?_[45]\d\d freezes has_(?:about|an?) nothing_is"
        r" should_(?:pass|work|be_(?:ok|done|green|enough|ready|fixed)) needs?_(?:fixing|updating|work|to_be_(?:fixed"
        r"|updated|done))"
    )
)
_ONE_OFF = _any("fix implement refactor rename remove delete change convert replace find investigate debug create move")
_FEATURE = r"\b" + _any(  # what a program shows or does for its users: today's specification
    r"buttons? page dropdown modal dialog form screen sidebar navbar footer header click\w* logo colou?r popup tooltip"
    r" results? column field menu chart spinner users?_(?:should|can|must|need|are|get)"
)

ENGLISH = Cues(
    lead_in=lazy(
        r"(?:[\s,:;.!*_—–-]|(?:no+|nope|nah|wait|wrong|stop|again|look|listen|right|well|yes|yeah|sorry|great|good|cool"
        r"|nice|perfect|fine|important|note|reminder|rule|correction|context|convention|policy|first|second|finally"
        r"|p\.?s)(?= ?[,:.!—–-]\B)"
        r"|(?:so you know|also|and|but|so|oh|ok|okay|hey|btw|by the way|actually|anyway|ugh|hmm|fyi|plus|alright"
        r"|thanks|honestly|seriously"
        r"|just so you know|(?:quick |just a )?heads.up|(?:one|a) (?:more|last|other) thing|another thing"
        r"|for the record|for context|argh"
        r"|one thing about (?:this|the) \w+|just so we're clear|(?:just )?a reminder(?: that)?|for what it's worth"
        r"|before (?:we|you) (?:start|begin)|before i forget|as i said|like i said|to be clear|while you're at it"
        r"|no(?= (?:we|use|i|don'?t|no)\b)"
        r"|i(?:'ve)? (?:already )?told you(?: before| already| twice)?(?: that| to)?|for the (?:last"
        r"|\w+) time(?=[,:]))\b)*+"
    ),
    remember=lazy(
        r"(?:please |pls )?(?:(?:remember(?! me\b)|memori[sz]e|(?:keep|bear) in mind|don'?t forget(?! the \w+\W*$)"
        r"|make a note|(?:add|save) this (?:to (?:your )?memory|for later(?: sessions)?)|note(?= that)|make it a rule"
        r"|note for (?:later|the future))"
        r"(?: this| for (?:next time|later|the future))?(?: that\b|\s?[:,—–-]| (?!to\b|when\b|how\b|what\b|the (?:bug"
        r"|time)\b))"
        r"|for future reference|(?:(?:house|ground|general|golden|team|new|hard|standing"
        r"|project) )?rule(?: of thumb)?(?: here| for (?:this|the|our) \w+)?:|standing instruction:)[\s,:]*"
    ),
    heading=lazy(
        r"\b(?:rules|conventions|preferences|guidelines|standards|policies|to remember|keep in mind|from now on"
        r"|going forward"
        r"|how (?:we|i) (?:like|work|do)|style|decisions|always)\b[^:.]{0,50}:\W{0,2}$"
    ),
    boundary=lazy(
        r"(?<!never)[,;:] | [—–-]{1,2} |—| (?=(?:btw|oh and|and also|and (?:please |then |now |from now|in future"
        r"|going forward|always|never"
        r"|remember|don'?t ever)|but (?:always|never|from now|in future|remember|first)|(?:can|could) you|now (?:fix"
        r"|add|go|run|do))\b)"
        r"|(?<=\w) (?=from now on \w+ \w)"
    ),
    frame=lazy(rf"{_FRAME}(?! now\b)"),
    request=lazy(
        r"(?:(?:and|so|but|ok|also|anyway|please|pls) )*(?:(?:can|could|would|will) you|now\b|let'?s|let me know"
        r"|go ahead|for now|today|first\b"
        rf"|i need you (?!to (?:always|never))|what|why|how\b|{_VERB} (?:\w+ )?(?:the|this|that|these|those|my"
        rf"|me)\b(?!.*{_HABIT})|show me|so i want"
        r"|(?:fix|redo|revert|undo|change|try|continue|carry on|implement|refactor|update|rewrite"
        r"|convert)\b(?! (?:them|\w+s)\b))"
    ),
    continuation=lazy(
        r"(?:because|otherwise|since|reason|that way|the reason|not|no (?!need|worries|rush|idea|problem)"
        r"|never(?! mind)|ever|only|except|unless"
        r"|even|nothing|nobody|just (?:never|not)|our|i (?:like|want|need) to (?:read|see|review|check|know what)"
        r"|it(?:'s| is| breaks| keeps| makes| causes| gets| has)|they(?:'re| are| break| get| make| cause| hide)"
        r"|i(?:'ll| will)? (?:do|review|commit|push|handle)\b.{0,30}(?:myself|first)|use \S+(?: \S+){0,3} instead"
        r"|we(?:'ve)? (?:got|been|had|lost))\b"
    ),
    passing=lazy(
        r"\b(?:for now|for the moment|right now|at the moment|this time|this once|just once|for today|today|tonight"
        r"|tomorrow|yet"
        r"|temporar\w+|(?:for|in|during) this (?:one|task|pr|change|session|run|commit|fix|ticket|case|demo|test|chat"
        r"|step|script|branch)"
        r"|for the time being|this (?:morning|afternoon|week)|until (?:i(?:'m| am)|we(?:'re| are)|the|it)|while i\b"
        r"|so far|real quick"
        r"|(?:first|second|third|last|latter|former|other|previous|earlier) (?:one|option|approach|version|idea)"
        r"|option \w|the (?:latter|former)"
        r"|by \d+ ?[ap]m|decided (?:nothing|to (?:take|call|skip|try|look))|never ?mind|never (?:seen|heard|saw|said"
        r"|asked|got|was|had|been)|don'?t (?:worry|bother|know|think|understand|see|get|care)"
        r"|no (?:worries|idea|problem|rush|luck|need|thanks|change|clue|dice|way|errors?)|as always|keep (?:going"
        r"|working|trying)"
        r"|(?:in|at) my (?:last|old|previous)|(?:we|i) used to|for some reason|(?:when(?:ever)?|after|once) you(?:'re"
        r"| are) (?:done|ready|finished)"
        r"|^only (?:change|touch|edit|fix|modify) the|(?:don'?t|do not) (?:stop until|(?:run|change|modify|edit|touch"
        r"|refactor) any(?:thing| files| code)(?= ?(?:[,.]|$|else)))"
        r"|^always the same|the same \w+ for the|^(?:it|this) (?:should|must))\b"
    ),
    explicit=lazy(
        rf"{_ONWARD}|{_OPEN}(?:(?:you|we) (?:should |must |need to |have to )?|make sure (?:to|you) |remember to "
        r"|be sure to )?"
        r"(?:always|never(?:,? ever)?|(?:don'?t|do not) ever) (?!(?!\w*ss\b|focus|alias)\w+s\b|\w+[^e]ed\b"
        r"|the\b)(?<!^you always )(?<!^you never )"
        rf"|{_DECIDED}|{_TASTE}|\b(?:our|the|my|team|house|project) (?:\w+ )?(?:convention|policy|standard|rule"
        rf"|practice|plan of record)(?: here| in {_PLACE})?(?: is\b(?! too)|:| to\b)|\bhabit (?:of|to)"
        r"|\bmake it a (?:rule|habit)"
        r"|\bby convention|\b(?:should|must) (?:always|never)\b(?<!it should always)(?<!this should always)"
        r"|, (?:always|ever)\W*$"
        rf"|^(?:whenever|(?:every|each|any) ?time) (?:you|we|i (?:say|ask))\b|^{_VERB} [^,]{{3,60}} (?:whenever"
        r"|(?:every|each|any) ?time) (?:you|we|an?)\b|^(?:when|if) i (?:say|ask)\b"
    ),
    forms=(
        (
            3,
            lazy(
                rf"^[^,]*(?:{_WE_DO}|{_RULED})|^(?:in|for|on|across) {_PLACE}|^{_PLACE} (?:\w+s|must|only)\b"
                rf"|^{_IDENTITY}"
            ),
        ),
        (
            3,
            lazy(rf"{_OPEN}(?:{_MANNERS}|(?:only )?(?:prefer|avoid|favou?r|default to|stick (?:to|with))\b)"),
        ),
        # A prohibition, a wish, or an order that names its occasion.
        (
            2,
            lazy(
                rf"{_OPEN}(?:{_NEGATIVE}|no (?!\w+ (?:is|are|was)\b)|only {_VERB}|nobody|use|(?:(?:on|in"
                rf"|for) \S+ \S+ )?(?:you (?:may|can)|feel free to)|{_WISH})"
            ),
        ),
        (2, lazy(rf"{_OPEN}(?:make sure|remember to|be sure|you (?:need|have) to|{_VERB}).*{_HABIT}")),
        (
            2,
            lazy(
                rf"^(?:{_HABIT}|(?:when|if|for|in|to) )[^,]{{0,100}}?,? (?:please |just |first )?(?:{_VERB}|always"
                r"|never|make sure|you )"
            ),
        ),
        (
            3,
            lazy(
                r"^(?:(?:when|if) (?:an?|in doubt|unsure|you're (?:unsure|not sure))\b[^,]{0,80},"
                rf"|for {_KIND},? (?:we )?use) "
            ),
        ),
        # A claim about a whole kind of thing, or about one of the project's fixtures.
        (2, lazy(rf"{_OPEN}(?!{_VERB} (?!{_PREDICATE}|\w+s {_PREDICATE})){_SUBJECT} {_PREDICATE}")),
        (
            2,
            lazy(
                r"^(?:it'?s )?[\w`.-]+(?: [\w`-]+){0,2},? (?:not|never|over) [\w`.-]+(?: [\w`-]+)?\W*$"
                r"|^(?:\S+ ){1,3}(?:only(?:,| here| please|\W*$)|everywhere\W*$|please,|in \w+_case)"
            ),
        ),
        (
            2,
            lazy(
                r"^(?:let'?s|we'?ll|we (?:should|will)) (?:just )?(?:go with|use|stick|keep|stay)|^it'?s \S+ (?:here"
                rf"|in {_PLACE})"
            ),
        ),
        (
            1,
            lazy(
                rf"{_OPEN}(?:{_MANNER}|{_VERB}.* (?:in|for|across) {_PLACE}|(?:make sure|you (?:need|have) to|we"
                r"|our)\b)"
            ),
        ),
        (
            1,
            lazy(
                rf"^[\w`./-]+(?: [\w`./-]+){{0,3}} (?:is|are|{_MODAL}|{_STANDING}|owns|handles|manages)\b"
                rf"|^\S+(?: \S+)? for {_KIND}|^(?:an?|the) \w+(?: \w+)? (?:should|must|ha(?:s|ve) to)\b"
            ),
        ),
    ),
    support=(
        (1, lazy(_PRACTICE)),
        (1, lazy(rf"{_PLACE}|\b(?:we|our|here)\b(?! (?:can|need|have a|get|see|got|instead))")),
        (1, lazy(rf"{_HABIT}|\b(?:always|never|every|ever|usually|on purpose|deliberately|by design)\b")),
        (
            1,
            lazy(
                r"\b(?:instead of|rather than|only|for me|directly|yourself|myself|automatically|manually)\b|(?:,"
                r"|and) (?:not|no|don'?t)\b"
            ),
        ),
        (
            1,
            lazy(rf"{_OPEN}(?:{_NEGATIVE} \w+|{_MANNER}|no|\S+ \S+ for) (?:your )?(?:{_KIND}|all\b|every|any)"),
        ),
        (1, lazy(rf"^{_SUBJECT} (?:{_STANDING}|must\b)")),
    ),
    doubts=(
        (
            3,
            lazy(
                rf"\b(?!{_PLACE})(?:this(?! is an? )|these|those)\b|\bthat (?:file|function|test|one|line|method|class"
                r"|part|bug|change|\w+$)"
            ),
        ),
        (3, lazy(rf"^(?!(?:if|when) an? ).*?(?:{_SYMPTOM})")),
        (
            2,
            lazy(
                r"\bline \d|#\d|\b(?:above|below|again|still|currently|there|else|attached|let me know|so (?:we|i) can"
                r"|you just|i just)\b(?! \d)"
            ),
        ),
        (
            2,
            lazy(rf"^(?:please )?(?:{_ONE_OFF}|{_VERB} (?:an?|some) (?!.*{_HABIT})|if you want)|\bhere instead"),
        ),
        (
            3,
            lazy(
                r"^(?:we|i|you|they)(?:'ve| have| just)* \w+[^e]ed\b|^no (?:\S+ ){1,3}(?!allowed"
                r"|permitted)(?:\w+[^e]ed|needed|found|changes)\b|^no changes"
            ),
        ),
        (
            1,
            lazy(rf"^(?!{_HABIT})(?:\S+ ){{0,3}}(?!{_FIXTURE})the (?!same\b|\w+s must)|\b(?:it|them)\W*$|\bnow\b"),
        ),
        (2, lazy(_FEATURE)),
    ),
    commission=lazy(
        r"^(?:(?:please|now|ok|so|can you|could you|let's|i need you to|help me),? )*"
        r"(?:(?:add|create|build|write|make|design|generate|draft) (?:me )?(?:an?|some|\d+"
        r"|(?:\w+ )?tests(?= for the)) (?!note|habit)|implement "
        r"|refactor |investigate "
        r"|i (?:need|want) an? |(?:explain|find|show me|tell me) (?:how|why|what|where|every)"
        r"|update \S+(?: \S+)? to say"
        r"|add \w+\W*$|you are an? |here'?s what i (?:want|need)|the idea is|next up is"
        r"|(?:requirements|steps to reproduce|acceptance criteria):)"
    ),
    standing=lazy(
        rf"{_ONWARD}|{_PLACE}|{_WE_DO}|{_DECIDED}|{_TASTE}|\b(?:our|remember|whenever|convention|(?:for|with) (?:every"
        r"|each) (?:new|bug|change))\b"
        r"|^(?:also|btw|by the way)\b|(?:^|[,;] |\b(?:and|but|also|btw),? )(?:please )?(?:always|never) (?:use|run"
        r"|commit|push|write|add|ask)\b"
    ),
    symptom=lazy(
        r"\b(?:(?:find|figure) out|have a look|take a look|dig in|right now|so no rush|(?:just|i just want) (?:tell"
        r"|fix|review|the))\b"
        r"|, (?:can you |please )?(?!(?:never|not|keep|use|run|put|leave|take|so|and) )\w+ (?:it|them|that)\b(?! (?:is"
        r"|are|breaks|gets))"
    ),
    confirmation=lazy(
        r"\b(?:that'?s|it'?s|is) (?:how (?:i|we) (?:work|like|do|want)|an? (?:\w+ )?(?:rule|constraint|policy|thing)"
        r"|the rule|our \w+)"
        r"|\b(?:every time|always|no exceptions)\W*$"
    ),
    plea=lazy(
        r"(?:can|could|would|will) you (?:please )?(?!.* or )(?=always |never |stop \w+ing (?!the\b))"
        r"|(?:can|could|would|will) you (?:please )?(?=(?!mind).{0,200}(?:from now on|going forward"
        r"|in (?:the )?future))|(?:can|could|would|will) you (?:please )?remember that (?=\w+ \w+ \w)(?!time |bug )"
    ),
    norm=lazy(
        rf"{_ONWARD}|\b(?:{_MODAL}|{_MANNER}|(?:no|not|only|every|all|go(?:es)?|belongs?|follows?|have no|are)\b)"
    ),
    sign_off=lazy(
        r"(?:[ ,;:—–-]|\b(?:thanks|thank you|thx|please|pls|ok|okay|got it|remember (?:that|this))\b[.!?]?){1,12}$"
    ),
)

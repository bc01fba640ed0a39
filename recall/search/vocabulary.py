"""How much a word says about a prompt's subject, whatever the project.

A memory of a few entries cannot tell that "test" is an ordinary word and "jitter" is not. These lists can. They are
model-written, from general knowledge. One form of a word stands for all those with its stem. Each list is in
alphabetical order.
"""

from bisect import bisect_left
from functools import cache

from indexer.analysis import stems

# How people ask for work and talk about it, on any day and in any project.
_TALK = """
able actual actually add address advice afraid afternoon afterwards ago agree ahead alas almost alone along already
alright alternative although altogether always amazing amend among annoy anybody anyhow anymore anyone anything anyway
anyways anywhere apart apologise apologize apparently appear apply appreciate approach appropriate approve around asap
aside ask assume attempt avoid away awesome awful awkward back bad barely basic basically become beforehand begin behave
behavior behaviour believe besides best better big bigger biggest bit blocker bored bother brainstorm branch break brief
briefly brilliant bring broad btw bug build bump bunch busy bye call cant care careful carry case cause certain chance
change chase check checker cheers cherry cherrypick choose chose ci clarify clean cleaner cleanest cleanup clear clearer
clearly clever close clue clumsy code codebase come comfortable comment commit compile complete concern concise
confident confirm confuse consider continue cool correct correctly cover coverage create critique curious current
currently debug decent decide definitely delete delighted describe detail didnt diff difference different dig directory
disagree discuss doable doc docs document doesnt done dont double doubt down draft draw due dumb earlier earliest easier
easily easy edit eg either elaborate elegant else elsewhere end enough ensure entire error especially etc even evening
eventually ever every everybody everyone everything everywhere exact exactly example excellent excuse exist expect
explain explanation extra fact fail failure fair fancy fantastic far feature feedback feel fewer fiddle figure file
final finalise finalize finally find fine finish first fishy fix folder follow followup forever forget forward frankly
friendlier friendly full fully fun function further fyi general get give glad glance go gonna good gotta grab great
green guess guy half handle handy happen happy hard harder hardly hello help helpful hesitate hey hi hmm hold honestly
hope horrible however huh idea idiomatic idk ie ignore im imagine immediately imo implement important impossible improve
include inconsistent incorrect indeed info information inside instantly instead interesting intuitive investigate isnt
issue item ive job keep kick kind know last later latest least leave left leftover less let lgtm like likely likewise
line lint linter literally little long longer look lot love luck lunch main major make many matter may maybe mean
meanwhile mention merely merge mess messy method might mind minimal minor minute misleading miss mistake misunderstand
moment moreover morning mostly move much must name near nearly neat necessary need neither never nevermind new next nice
nicer nit nitpick nobody none nope normal note nothing notice now nowhere obvious odd often oh ok okay old one ones only
onto onward oops open opinion opposite option otherwise outstanding overall overkill overly overview part pass past peek
people per perfect perfectly perhaps pick piece place plan please plenty pls plus point pointless poke possible possibly
pr prefer presumably pretty previous probably problem proceed program progress project proofread proper properly propose
pull purely push put question quick quicker quickly quite rather re read readable readme ready real really reason
reasonable rebase recap recent recently recheck recommend reconsider red redo redundant refactor regarding regardless
relate relevant remain remember remind remove rename repeat rephrase replace repo repository request reread rerun
resolve rest result retest rethink revert review revise revisit reword rework rewrite rid right run sanity satisfy say
scrap sec second secondly see seem sense sensible seriously several shall short shorter show shrink silly similar simple
simpler simplest simplify simply since situation sketch skip slight slightly sloppy small smaller smell solution solve
somebody somehow someone something sometimes somewhat somewhere soon sorry sound spare specific spot squash start stay
step still stop straightforward stuck stuff stupid succeed success suggest suggestion suite summarise summarize summary
super suppose sure suspect suspicious tackle take talk task teach tell terrible test thank thats therefore thing think
third though three thus thx tidy time tiny tldr today todo together tomorrow tonight touch tough toward tricky truly try
turn tweak twice two typo ugh ugly un unclear uncomment understand undo unfortunately unless unlike unnecessary
unrelated unsure unused unusual up update upon use useful usual usually vague various verify via wait walk walkthrough
wanna want way weekend weird welcome well whatever whats whenever whereas wherever whether whichever whoever whole
whoops wip wise within without wonder wont work worry worse worst worth wow wrap write wrong yay yeah yep yes yesterday
yet yourselves yup
"""

# Words that most codebases and most bug reports hold, and the commoner words of English.
_COMMON = """
ability absent absolute abstract accept access accident accidental accomplish accord account accurate achieve
acknowledge acquire across act action active adapt additional adequate adjust adopt advance advantage affect age agent
ai aim algorithm align allow alphabetical alter ambiguous amount analyse analysis analyze annotate annotation announce
answer anticipate api app append application approximate arbitrary architecture area arg argument arise arrange array
arrive arrow article aspect assert assertion assess assign assist associate assumption assure async attach attack
attention attribute audience author auto automate automatic automatically available average await aware backend
background backward balance bar bare barrier base bash basis bear beginner behind belong benchmark benefit beside beyond
bin binary bisect blame blank blind block blow body boilerplate bold book bool boolean boost borrow bottom box brace
bracket brand breakdown breaking breakpoint brittle browser bulk bullet burden business button byte calculate callback
caller cancel candidate capable capital capture careless catch category cease center central chain challenge changelog
chapter char character characteristic chat cheap checkout child choice circumstance cite claim class classic claude cli
click client clock clone codex coherent collapse collect collection color colour column com combination combine comma
command common communicate community compact company compare comparison compatibility compatible compiler complain
complex complexity component compose comprehension comprehensive compute concept conclude conclusion concrete condition
conduct config configuration configure confine conflict conform connect consequence consist consistent console
consolidate const constant construct constructor consult contact contain content context contrast contribute control
convenient convention conversation convert copy core correctness correspond cost count counter couple course cpp crash
criterion critical cross crucial css cumbersome custom cut damage danger data date day dead deal debt debugger decision
declare decouple decrease dedicate deduplicate deep deeper def default defect defer define definition degree deliberate
deliver demand demo demonstrate deny depend dependency deploy deployment deprecate derive description deserve design
desire despite destination destroy detect determine dev develop developer development devise diagnose diagnosis diagram
dict dictionary die differ difficult difficulty dir direct direction directly dirty disable disappear discard discover
display distinct distinguish divide division docstring download dozen drag drive drop dry dummy dump duplicate
duplication dynamic eager early ease edge effect effective efficient effort eight element eliminate emerge emphasis
employ empty enable enclose encounter encourage endpoint enforce engage engine enhance enjoy enormous enter entry enum
env environment equal equivalent essential establish estimate evaluate event evidence examine exceed except exception
excess exchange exclude execute execution exercise exhaust exit expand expensive experience experiment expert explicit
explore export expose express expression extend extension extent external extract extreme face factor fall false
familiar fast faster fault favor favour fear fetch field fill filter finding fit five fixture flag flaky flat flaw
flexible flip flow focus foo forbid force form formal format formatter former four fourth fraction fragile fragment
framework free frequent fresh front frontend func functionality fundamental future gain gap gather gemini generate
generic gentle genuine git github gitignore global goal got graceful gradual grammar grant grep ground group grow
guarantee guidance guide guideline habit hack halt hand handler hang hardcode harm head header heavy height helper hide
high higher highlight hint history hit hole home hook hotfix hour html http https huge human hundred hurt id ide ideal
identical identifier identify illustrate immediate impact implementation implicit imply import inclusion incoming
incomplete increase increment indent independent index indicate individual inefficient influence inform inherent init
initial initialise initialize inline inner input insert insight insist inspect install instance instruction int integer
integrate integration intend intent interact interface intermediate intermittent internal interpret interrupt intro
introduce invalid invent inverse invert invoke involve io irrelevant iterate iteration java javascript join js json jump
junior justify key keyword kill knowledge label lack land language large larger late launch layer layout lead lean learn
legacy length letter level lib liberal library licence license lie life lift light limit link linux list live load local
locate location log logger logic loop loose lose loud low lower lowercase mac machine macos magic maintain manage
manager manual manually map mark markdown massive master match mature max maximum md measure mechanism medium meet
member memory menu message middle million min minimum mismatch misspell mix mock mode model moderate modern modernize
modify modular module month motivate multi multiple mutual naive narrow native natural negative nest neutral night nine
node noise noisy non notable notion npm null number numerous object obscure observe obsolete obtain occasion occur off
offer official omit operate operation opportunity optimise optimization optimize optional order ordinary org organise
organize orient origin original os out outcome outdated outer outline outlook output outside over overwrite owe owner
package page pain pair paragraph parallel param parameter parameterize parametrize parent parenthesis parse partial
particular partner paste patch path pattern pause pay pending percent perform performance period permanent permit person
perspective phase phrase pile pip pipeline plain platform play plugin polish poor popular portion position positive
potential power practical practice pre precede precise predict preliminary premature prepare prerequisite present
preserve press pressure prevent primary principle print prior prioritise prioritize priority private procedure process
prod produce product production professional prohibit prominent promote prompt proof property prose protect prototype
prove provide public publish punctuation purpose py pytest python qualify quality query quiet quit raise random range
rapid rare raw reach reaction reader realise realistic realize rearrange rebuild recall receive recognise recognize
recompile reconcile record recreate redesign reduce ref refer reference refine reflect reformat refresh refuse
regression regular reimplement reinstall reject relationship relax release reliable reload rely remote render reopen
reorder reorganise reorganize repair repetition repetitive reply report represent repro reproduce require requirement
research reserve reset resolution resource respect respond response responsibility responsible restore restrict
restructure resume retain return reuse reveal reverse rich rise risk risky roadmap robust role roll root rough round
routine row rubber rule runner runtime rust safe safer safety sample sane save scaffold scan scatter scenario scope
scratch screen screenshot script search section secure security seek select self semicolon send senior sensitive
sentence separate sequence serious serve server service session set setting settle setup seven severe shape share shell
shift ship shorten shut shutdown side sight sign signature significant silence silent simultaneous single sit site six
size skeleton slow slower smart smoke smooth snippet software sole solid sophisticated sort source space speak spec
special specify speed spell spend spin split spread sprint src stable stack stage stand standard stash state statement
static status stick store story str straight strange strategy stray streamline strength stretch strict string strong
struct structure struggle stub study style sub subagent subject submit subsequent substantial substitute subtle sudden
sufficient suit sum superfluous supply support surface surprise surround survive swallow swap switch symptom syntax
system tab table tag tangle target team teammate teardown technical technique tedious temp template temporary ten tend
term terminal terse text theory thin thorough thousand throw ticket tight tip title tmp tool toolchain top topic total
trace traceback track trade tradeoff tradition trail transfer transform transition translate treat trick trigger trim
trivial trouble true ts tune tutorial twenty txt type typecheck typescript typical typically ubuntu ui ultimate unable
unchanged uncommitted uncover undefined under underlying undesirable uneven unexpected unhandled uniform unique unit
unknown unsafe untested untracked unwanted upgrade upload uppercase upstream urgent url usage user util utility valid
validate validation valuable value var variable variant variation variety vary verbose version versus viable view
violate visible visit visual vital void vs warn warning waste watch weak web website week weigh whitespace wide wild win
window wipe wire wish word wording workaround workflow workspace world worthwhile wrapper www year zero
"""

# Subjects that many projects have. One of them is a hint, and two are a topic.
_WIDESPREAD = """
accessibility adapter admin alert alias allocate android architect archive artifact asset audit auth authenticate
authentication authorization backup batch bind bound boundary buffer bundle cache capability card cargo cast channel
chart chunk cloud cluster concurrency concurrent connection constraint consume consumer container contract controller
cpu credential csv cursor cycle dashboard database dataset db decode decorator delay device dialog disk dispatch
distribute docker dockerfile domain driver duration editor email emit encode entity escape eslint factory fallback float
font fork frame gate graph guard hash health host icon image inherit inject interval isolate jest leak lifecycle
listener lock lockfile login lookup manifest margin metadata metric middleware migrate migration mobile modal monitor
mount mutate mypy namespace navigate network normalize notification offset overflow overhead override pad panel parser
password payload permission persist pin pointer policy poll pool port post prefix prettier preview profile promise prop
protocol provider proxy queue quote race rate react recover recursive redirect regex register registry relative restart
retry rollback route router ruff scale schedule schema score scroll sdk secret selector sender serialize signal slice
snapshot socket sql stale stderr stdin stdout storage stream strip subclass suffix symbol sync tail theme thread
threshold timeout timer timestamp toggle token transaction tree trust tuple uninstall venv virtual vscode widget width
worker worktree xml yaml yarn yml
"""

COMMON = 0.3
WIDESPREAD = 0.6
GRADED_WORDS = {WIDESPREAD: _WIDESPREAD.split(), COMMON: _COMMON.split(), 0.0: _TALK.split()}


def specificity(term: str) -> float:
    """From 0 for the ordinary talk of programming to 1 for a term that no list holds."""
    if len(term) == 1:  # In a script without spaces, one character is a part of many words.
        return 0.0 if term.isascii() else COMMON
    if term.isupper():  # A stop word in capitals, which in a prompt is mostly emphasis: "do NOT".
        return 0.0
    if len(term) == 2 and term.isdigit():
        return 0.0
    return _grades_from(term[: min(len(term) - 1, 3)]).get(term, 1.0)  # A stem's last letter may not be its word's.


@cache
def _grades_from(start: str) -> dict[str, float]:
    """By stem, for the words with this start. To stem them all would cost each prompt three milliseconds."""
    return {
        stem: grade
        for grade, words in GRADED_WORDS.items()
        for stem in stems(words[bisect_left(words, start) : bisect_left(words, f"{start}~")])
    }

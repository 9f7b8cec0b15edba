"""docs/warnings.md lists all that the sources can warn of or find, and nothing else."""

import ast
import re

from support import ROOT
from support.surface import lost_from

PAGE = (ROOT / "docs" / "warnings.md").read_text("utf-8")
WARNINGS, FINDINGS = PAGE.split("\n## Findings\n")
C = "\n".join(path.read_text("utf-8") for path in sorted(ROOT.glob("csrc/**/*.c")))
TREES = {path: ast.parse(path.read_bytes()) for path in sorted(ROOT.glob("addon/**/*.py"))}
PYTHON = list(TREES.values())
LIBRARY = [tree for path, tree in TREES.items() if path.parent.name == "oldbones"]
LITERAL = r'"(?:[^"\\]|\\.)*"'
LITERALS = rf"(?:{LITERAL}\s*)+"
# This is a call that warns, up to its format. Its first string is its code.
CALL = r'ob_(?:warn|warn_on|warn_with|note)\([^";]+"([a-z\d-]+)"[^";]*?,(?=\s*(?:"|message,))'


def quoted(section, column):
    """What that column of its tables has between backticks."""
    cells = [row.split("|")[column] for row in section.splitlines() if row.startswith("|")]
    return {text for cell in cells for text in re.findall("`(.+?)`", cell)}


def c_text(literals):
    text = "".join(map(ast.literal_eval, re.findall(LITERAL, literals)))
    return re.sub(r"%[-+#\d.*]*[hlz]*([a-z%])", lambda m: "%" if m[1] == "%" else "…", text)


def c_warnings():
    """The code and the text of each."""
    found = re.findall(rf"\b{CALL}\s*(?:({LITERALS})|(\w+))", C)
    # Only the two calls that pass a finding on have no code of their own.
    assert len(found) + 2 == len(re.findall(r"(?<!void )\bob_(?:warn(?:_on|_with)?|note)\(", C))
    for code, text, name in found:
        for each in re.findall(rf"\b{name}\[\] =\s*({LITERALS})", C) if name else [text]:
            yield code, c_text(each)
    yield "", "it fails in the game: …"


def python_texts(node, variables):
    """The strings that an expression is or lists, with … for what is filled in."""
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr(parts):
            yield "".join(part.value if isinstance(part, ast.Constant) else "…" for part in parts)
        case ast.Call(
            ast.Name("printable" | "about_part" | "coded" | "noted"), [*_, text]
        ) | ast.Call(ast.Name("Message"), [text, _]):
            yield from python_texts(text, variables)
        case ast.Name(name):
            yield from python_texts(variables.get(name), {})
        case ast.List() | ast.Tuple() | ast.ListComp() | ast.IfExp() | ast.BinOp():
            for child in ast.iter_child_nodes(node):
                yield from python_texts(child, variables)


def python_warnings(function):
    """What it passes or assigns to a name with `warn` in it, or returns if it speaks of that."""
    nodes = list(ast.walk(function))
    variables = {ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}
    about = f"{function.name} {ast.get_docstring(function)}"
    for node in nodes:
        match node:
            case ast.Call(to, [value]) | ast.Assign([to], value) | ast.AugAssign(to, _, value):
                if "warn" in ast.unparse(to):
                    yield from python_texts(value, variables)
            case ast.Return(value) if "warn" in about.lower() or function.name == "run":
                yield from python_texts(value, variables)


def python_nodes(kind, trees=PYTHON):
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, kind)]


def library_warnings():
    """The code and the text of each that the library's Python gives."""
    for function in python_nodes(ast.FunctionDef, LIBRARY):
        nodes = list(ast.walk(function))
        for node in nodes:
            match node:
                case ast.Call(
                    ast.Name("coded" | "noted" | "about_part"), [ast.Constant(code), *_, text]
                ):
                    earlier = (
                        n for n in nodes if isinstance(n, ast.Assign) and n.lineno < node.lineno
                    )
                    names = {ast.unparse(n.targets[0]): n.value for n in earlier}
                    yield code, next(python_texts(text, names), "")


def c_findings():
    """The code and the text of each."""
    found = re.findall(rf'\bob_add_finding\([^";]+"([\w-]+)",[^";]+({LITERALS})', C)
    assert len(found) == len(re.findall(r"(?<!void )\bob_add_finding\(", C))
    return [(code, c_text(text)) for code, text in found]


def python_findings():
    """The code and the text of each that the library makes itself."""
    for function in python_nodes(ast.FunctionDef):
        nodes = list(ast.walk(function))
        names = {ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}
        for node in nodes:
            match node:
                case ast.Call(ast.Name("Finding"), [_, ast.Constant(code), message, *_]):
                    yield code, next(python_texts(message, names))


def all_findings():
    return [*c_findings(), *python_findings()]


def python_codes():
    for node in python_nodes(ast.Call):
        if ast.unparse(node.func) == "Facts":
            yield from (each.value.value for each in node.keywords if each.arg == "code")


def test_each_warning_is_quoted_up_to_its_first_semicolon():
    texts = [text for _, text in (*c_warnings(), *library_warnings())]
    texts += [text for each in python_nodes(ast.FunctionDef) for text in python_warnings(each)]
    # One with no words of its own only passes another on.
    said = {text.partition(";")[0] for text in texts if re.search(r"\w", text)}
    assert quoted(WARNINGS, 2) == said


def test_each_row_has_the_codes_of_its_warnings():
    codes = {}
    for code, text in (*c_warnings(), *library_warnings()):
        codes.setdefault(text.partition(";")[0], set()).update([code] if code else [])
    for row in WARNINGS.splitlines():
        if texts := quoted(row, 2):
            assert quoted(row, 1) == {code for text in texts for code in codes.get(text, ())}, row
    assert quoted(WARNINGS, 1) == set().union(*codes.values())
    assert not quoted(WARNINGS, 1) & quoted(FINDINGS, 1)


def test_each_warning_of_the_library_has_a_code():
    texts = {t for f in python_nodes(ast.FunctionDef, LIBRARY) for t in python_warnings(f)}
    own = {text for text in texts if re.search(r"\w", text)}
    assert own <= {text for _, text in library_warnings()}


def test_no_released_code_is_lost():
    assert lost_from("warning_codes.txt", quoted(WARNINGS, 1) | quoted(FINDINGS, 1)) == []


def test_each_code_has_a_row():
    assert quoted(FINDINGS, 1) == {code for code, _ in all_findings()} | set(python_codes())


def test_a_stretch_of_each_finding_is_quoted():
    texts, stretches = [text for _, text in all_findings()], quoted(FINDINGS, 3)
    assert [text for text in texts if not any(each in text for each in stretches)] == []
    assert [each for each in stretches if not any(each in text for text in texts)] == []

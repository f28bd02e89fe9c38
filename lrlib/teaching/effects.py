"""What a cell reads, binds and may change, judged from its syntax tree. In doubt, it says more."""

import ast
import builtins
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

# Libraries whose functions leave their arguments alone, apart from those in _CHANGES_ARGUMENT.
_PURE_LIBRARIES = {"builtins", "itertools", "lrlib", "math", "mpmath", "numpy", "sympy"}
_CHANGES_ARGUMENT = re.compile(
    r"\b(at|copyto|delattr|fill_diagonal|next|place|put\w*|setattr|shuffle)$"
)
_CHANGES_LIBRARY = re.compile(
    r"\b(seed|set_\w+|set(?!attr|diff|xor)\w+|random\.(?!default_rng)\w+)$"
)
_REACHES_ANY_NAME = re.compile(r"^builtins\.(eval|exec|globals|locals|vars)$")
_MAKES_ITERATOR = re.compile(
    r"^itertools\.|\b(default_rng|enumerate|filter|iter|map|reversed|zip)$"
)
_MAKES_NEW_OBJECT = re.compile(
    r"\b(Derivation|default_rng|dict|list|set|(empty|full|ones|zeros)(_like)?)$"
)
_READ_ONLY_METHOD = re.compile(
    r"all|any|(arg)?(max|min)|argsort|astype|clip|copy|count|cumsum|diagonal|diff|doit|dot|flatten"
    r"|format|get|index|item|items|join|keys|mean|predict\w*|prod|ravel|reshape|round|split|std"
    r"|subs|sum|summary|tolist|values|var"
)
_CHANGING_METHOD = re.compile(r"add|append|clear|extend|fill|insert|pop|remove|sort|update")
_DISPLAYS = ast.List | ast.Dict | ast.Set | ast.ListComp | ast.DictComp | ast.SetComp
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass
class Effects:
    reads: set[str] = field(default_factory=set)  # names that come from earlier cells
    reads_later: set[str] = field(default_factory=set)  # by its functions, when they are called
    binds: set[str] = field(default_factory=set)
    always_binds: set[str] = field(default_factory=set)
    imports: dict[str, Import] = field(default_factory=dict)
    mutates: bool = False  # it may change, in place, a value that it reads
    mutates_later: bool = False  # so may any cell that uses its functions or iterators
    changes_library: bool = False  # such as numpy's print options, or its global seed
    opaque: bool = False  # it may read, bind or change anything


@dataclass(frozen=True)
class Import:
    statement: str
    path: str


def effects_of(source: str, imported: dict[str, Import]) -> Effects:
    """`imported` has the names that stand for imports when the cell starts."""
    try:
        tree = ast.parse(source)
        visitor = _Visitor(imported)
        visitor.visit(tree)
    except SyntaxError, ValueError, RecursionError:
        return Effects(opaque=True)
    visitor.effects.always_binds = visitor.bound
    return visitor.effects


class _Visitor(ast.NodeVisitor):
    """Visits a cell in the order in which it runs."""

    def __init__(self, imported: dict[str, Import]) -> None:
        self.effects = Effects()
        self.bound: set[str] = set()  # the global names that this cell has surely bound by now
        self._imported = dict(imported)
        self._locals: set[str] = set()
        self._new_objects: set[str] = set()  # names for what no other cell can hold yet
        self._called: set[ast.expr] = set()
        self._in_function = self._in_branch = False

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Store):
            self._read(node.id)
        if not isinstance(node.ctx, ast.Load):
            self._bind(node.id)

    def visit_Assign(self, node: ast.Assign) -> None:
        self._visit_all([node.value, *node.targets])
        for target in node.targets:
            together = isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple)
            names, values = (
                getattr(n, "elts", []) if together else [n] for n in (target, node.value)
            )
            for name, value in zip(names, values, strict=False):
                path = self._path(value.func) if isinstance(value, ast.Call) else ""
                local = isinstance(name, ast.Name) and name.id in self._locals
                if not local and (
                    isinstance(value, ast.GeneratorExp) or _MAKES_ITERATOR.search(path)
                ):
                    self.effects.mutates_later = True
                new = isinstance(value, _DISPLAYS | ast.Constant) or _MAKES_NEW_OBJECT.search(path)
                if new and isinstance(name, ast.Name) and not self._in_branch:
                    self._new_objects.add(name.id)

    def visit_AnnAssign(self, node: ast.AnnAssign | ast.NamedExpr) -> None:
        if node.value:
            self.visit(node.value)
            self._visit_branch([node.target])

    visit_NamedExpr = visit_AnnAssign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.visit(node.value)
        if isinstance(node.target, ast.Name):
            self._read(node.target.id)
            self._mutate(node.target)
            self._bind(node.target.id, same_object=True)
        else:
            self._mutate(node.target)
            self.visit(node.target)

    def visit_withitem(self, node: ast.withitem) -> None:
        targets = [node.optional_vars] if node.optional_vars else []
        self.visit_Assign(ast.Assign(targets, node.context_expr))

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        self.generic_visit(node)
        is_method = isinstance(node, ast.Attribute) and _CHANGING_METHOD.fullmatch(node.attr)
        if not isinstance(node.ctx, ast.Load):
            self._mutate(node.value)
        elif is_method and node not in self._called and not self._path(node):
            self.effects.mutates = self.effects.mutates_later = True  # as in `add = rows.append`

    visit_Subscript = visit_Attribute

    def visit_Call(self, node: ast.Call) -> None:
        self._called.add(node.func)
        self.generic_visit(node)
        path = self._path(node.func)
        self.effects.opaque |= bool(_REACHES_ANY_NAME.search(path))
        self.effects.changes_library |= bool(_CHANGES_LIBRARY.search(path))
        changed = [word.value for word in node.keywords if word.arg in ("out", "copy")]
        if path and (path.partition(".")[0] not in _PURE_LIBRARIES):
            changed += node.args
        elif _CHANGES_ARGUMENT.search(path):
            changed += node.args[:1]
        elif isinstance(ufunc := getattr(np, path.removeprefix("numpy."), None), np.ufunc):
            changed += node.args[ufunc.nin :]  # `out`, given by position
        match node.func:
            case ast.Attribute(owner, method) if not (path or _READ_ONLY_METHOD.fullmatch(method)):
                changed += [owner, *node.args] if method == "shuffle" else [owner]
        for value in changed:
            self._mutate(value)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            self.effects.opaque |= alias.name == "*"
            name = alias.asname or alias.name.partition(".")[0]
            if isinstance(node, ast.ImportFrom):
                one: ast.stmt = ast.ImportFrom(node.module, [alias], node.level)
                found = Import(ast.unparse(one), f"{node.module}.{alias.name}")
            else:
                found = Import(
                    ast.unparse(ast.Import([alias])), alias.name if alias.asname else name
                )
                if name in self._imported and found.path == self._imported[name].path:
                    # `import a.b` adds to what `a` already stood for.
                    found = Import(
                        f"{self._imported[name].statement}; {found.statement}", found.path
                    )
            self._bind(name)
            if not (self._in_function or self._in_branch):
                self._imported[name] = self.effects.imports[name] = found

    visit_ImportFrom = visit_Import

    def visit_FunctionDef(self, node: _Function | ast.ClassDef) -> None:
        body = node.body if isinstance(node.body, list) else [node.body]
        self._visit_all(child for child in ast.iter_child_nodes(node) if child not in body)
        inside = list(ast.walk(node))
        shared = {name for n in inside if isinstance(n, ast.Global) for name in n.names}
        self.effects.opaque |= bool(shared)
        outside = self._locals, self._new_objects, self._in_function, self._in_branch
        self._locals = self._locals | (
            set() if isinstance(node, ast.ClassDef) else _own_names(node)
        )
        self._new_objects, self._in_function, self._in_branch = set(), True, False
        self._visit_all(body)
        self._locals, self._new_objects, self._in_function, self._in_branch = outside
        if not isinstance(node, ast.Lambda):
            self._bind(node.name)

    visit_AsyncFunctionDef = visit_Lambda = visit_ClassDef = visit_FunctionDef

    def visit_Yield(self, node: ast.Yield | ast.YieldFrom) -> None:
        self.generic_visit(node)
        self.effects.mutates_later = True

    visit_YieldFrom = visit_Yield

    def visit_ListComp(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> None:
        outside = self._locals, self._new_objects
        for loop in node.generators:
            self.visit(loop.iter)
            targets = {n.id for n in ast.walk(loop.target) if isinstance(n, ast.Name)}
            self._locals, self._new_objects = self._locals | targets, self._new_objects - targets
            self._visit_all(loop.ifs)
        self._visit_all(n for n in ast.iter_child_nodes(node) if n not in node.generators)
        self._locals, self._new_objects = outside

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_For(self, node: ast.For | ast.While) -> None:
        head = [node.iter] if isinstance(node, ast.For) else []
        self._visit_all(head)
        for _ in range(2):  # the second turn starts from what the first one bound
            self._visit_branch(
                [node.target if isinstance(node, ast.For) else node.test, *node.body]
            )
        self._visit_branch(node.orelse)

    visit_While = visit_For

    def visit_If(self, node: ast.If | ast.Try | ast.TryStar | ast.Match) -> None:
        for name, part in ast.iter_fields(node):
            for branch in part if name in ("handlers", "cases") else [part]:
                self._visit_branch(branch if isinstance(branch, list) else [branch])

    visit_Try = visit_TryStar = visit_Match = visit_If

    def visit_MatchAs(self, node: ast.MatchAs | ast.MatchStar | ast.ExceptHandler) -> None:
        if node.name:
            self._bind(node.name)
        self.generic_visit(node)

    visit_MatchStar = visit_ExceptHandler = visit_MatchAs

    def _visit_all(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self.visit(node)

    def _visit_branch(self, nodes: Iterable[ast.AST]) -> None:
        """Code that may not run, so that what it binds is not sure afterwards."""
        outside = set(self.bound), self._in_branch
        self._in_branch = True
        self._visit_all(nodes)
        self.bound, self._in_branch = outside

    def _read(self, name: str) -> None:
        if name in self._locals:
            return
        if self._in_function:
            self.effects.reads_later.add(name)
        if name not in self.bound:
            self.effects.reads.add(name)

    def _bind(self, name: str, same_object: bool = False) -> None:
        if self._in_branch and name in self._imported:
            self._read(name)  # the import stands if the branch is not taken
        if not same_object:
            self._new_objects.discard(name)
        if name not in self._locals and not self._in_function:
            self.effects.binds.add(name)
            self.bound.add(name)
            self._imported.pop(name, None)
            self.effects.imports.pop(name, None)

    def _mutate(self, value: ast.expr) -> None:
        if isinstance(value, ast.Constant | _DISPLAYS):
            return
        if isinstance(value, ast.Name) and value.id in self._new_objects:
            return
        self.effects.changes_library |= bool(self._path(value))
        self.effects.mutates = True
        self.effects.mutates_later |= self._in_function

    def _path(self, node: ast.expr) -> str:
        """The full name of something imported or built in, such as numpy.linalg.inv, or else ""."""
        if isinstance(node, ast.Attribute):
            return (owner := self._path(node.value)) and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name) or node.id in self._locals:
            return ""
        if node.id in self._imported:
            return self._imported[node.id].path
        return f"builtins.{node.id}" if hasattr(builtins, node.id) else ""


def _own_names(function: _Function) -> set[str]:
    """A function's parameters, and the names that its own statements assign."""
    names, pending = set(), list(ast.iter_child_nodes(function))
    while pending:
        node = pending.pop()
        if isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, _Function | ast.ClassDef | ast.comprehension):
            pending += ast.iter_child_nodes(node)
    return names

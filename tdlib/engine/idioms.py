"""Teaching Numba to compile NumPy's everyday idioms well, in our learners and the user's alike."""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import binding
from numba import extending, types
from numba.core import (
    codegen,
    compiler,
    compiler_machinery,
    errors,
    ir,
    ir_utils,
    typed_passes,
    untyped_passes,
)

intrinsic: Any = extending.intrinsic  # untyped, as it takes away the first parameter
COMPARISONS = operator.eq, operator.ne, operator.gt, operator.ge, operator.lt, operator.le


def taught(choose: Any) -> Any:
    """A function that only compiled code can call. `choose` gives its body, from the types."""
    return extending.overload(choose, **TAUGHT)(choose)


def is_row(values: Any) -> bool:
    return isinstance(values, types.Array) and values.ndim == 1


class _Pass(compiler_machinery.FunctionPass):
    def __init__(self) -> None:
        super().__init__()


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _Idioms(_Pass):
    """Replaces each idiom by a call that gives the same value, and makes no array on the way."""

    _name = "tdlib_idioms"

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        code._definitions = ir_utils.build_definitions(code.blocks)
        assigned = [(b, each) for b in code.blocks.values() for each in b.find_insts(ir.Assign)]
        for block, statement in assigned:
            if found := ir_utils.guard(_idiom, code, statement.value):
                (function, arguments, spent), at = found, statement.loc
                name = block.scope.make_temp(at)
                rest = statement.value.vararg if _is(statement.value, "call") else None
                constant = ir.Assign(ir.Global(function.__name__, function, at), name, at)
                block.body.insert(block.body.index(statement), constant)
                statement.value = ir.Expr.call(name, arguments, (), at, rest)
                for _, each in assigned:
                    if any(each.value is expression for expression in spent):
                        each.value = ir.Const(None, at)
        code._definitions = ir_utils.build_definitions(code.blocks)
        return True


def _idiom(code: Any, value: Any) -> Any:
    """The function to call instead, its arguments, and the expressions that it makes needless."""

    def made(variable: Any) -> Any:
        """The expression behind a nameless value, which nothing else can be using."""
        expression, *others = code._definitions[variable.name]
        return expression if variable.is_temp and not others else None

    def named(variable: Any) -> Any:
        """The global that a variable stands for, or the attribute of one."""
        if _is(source := made(variable), "getattr"):
            return getattr(named(source.value), source.attr, None)
        return source.value if isinstance(source, ir.Global | ir.FreeVar) else None

    def calls(call: Any, function: Any, count: int = 1) -> bool:
        plain = _is(call, "call") and len(call.args) == count and not (call.kws or call.vararg)
        return plain and named(call.func) is function

    def comparison(call: Any) -> Any:
        ir_utils.require(_is(test := made(call.args[0]), "binop") and test.fn in COMPARISONS)
        return test

    if _is(value, "binop") and value.fn is operator.pow:
        return _power, [value.lhs, value.rhs], []
    if calls(value, max):
        return _largest, value.args, []
    if calls(value, np.count_nonzero):
        test = comparison(value)
        return FUSED[test.fn][0], [test.lhs, test.rhs], [test]
    ir_utils.require(_is(value, "call") and not value.kws and _is(made(value.func), "getattr"))
    method = made(value.func)
    if calls(owner := made(method.value), super, 0):
        itself = code.blocks[0].scope.get_exact(code.arg_names[0])
        parents = code.func_id.func.__globals__[f"super.{method.attr}"]
        return parents, [itself, *value.args], [method, owner, made(owner.func)]
    ir_utils.require(not value.vararg and named(method.value) is None)
    if method.attr == "choice" and len(value.args) == 1:
        places = call = made(value.args[0])
        if _is(places, "static_getitem") and places.index == 0:
            call = made(places.value)
        ir_utils.require(calls(call, np.flatnonzero if call is places else np.where))
        test = comparison(call)
        return FUSED[test.fn][1], [method.value, test.lhs, test.rhs], [test, call, places]


def _is(expression: Any, kind: str) -> bool:
    return isinstance(expression, ir.Expr) and expression.op == kind


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class _NoRounding(_Pass):
    """Numba would round a fraction to fit an attribute that started as a whole number."""

    _name = "tdlib_no_rounding"

    def run_pass(self, state: Any) -> bool:
        for each in (x for b in state.func_ir.blocks.values() for x in b.find_insts(ir.SetAttr)):
            held, given = state.calltypes[each].args[1], state.typemap[each.value.name]
            if state.typingctx.unify_types(held, given) != held:
                raise errors.TypingError(f"self.{each.attr} starts as {held}, and becomes {given}")
        return False


class _ForInlining(codegen.JITCodeLibrary):
    """Code that is fully optimized, and assembled, only once inlined and its loops are known."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self: Any) -> None:
        """Numba writes to a variable of each function's, so those alone are given an address."""
        kept = (each for each in self._final_module.global_variables if "NumbaEnv" in each.name)
        self._codegen._add_module(binding.parse_assembly("\n".join(map(str, kept))))
        self._finalized = True


class _Compiler(compiler.Compiler):
    def define_pipelines(self) -> Any:
        state: Any = self.state
        state.library = _ForInlining(state.targetctx.codegen(), state.func_id.func_qualname)
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        pipeline.add_pass_after(_Idioms, untyped_passes.GenericRewrites)
        pipeline.add_pass_after(_NoRounding, typed_passes.NopythonTypeInference)
        pipeline.finalize()
        return [pipeline]


INLINED: Any = {
    "forceinline": True, "error_model": "numpy", "pipeline_class": _Compiler,
    "no_cpython_wrapper": True, "no_cfunc_wrapper": True,
}  # fmt: skip
TAUGHT: Any = {"jit_options": INLINED, "strict": False}


@taught
def _power(base: Any, exponent: Any) -> Any:
    """Numba multiplies out a whole power, which rounds otherwise than Python does."""
    if isinstance(base, types.Float) and isinstance(exponent, types.Integer):
        return lambda base, exponent: math.pow(base, float(exponent))
    return lambda base, exponent: pow(base, exponent)


@taught
def _largest(values: Any) -> Any:
    def of_row(values: Any) -> Any:
        if len(values) == 0:
            raise ValueError("max() of an empty array")
        best = values[0]
        for i in range(1, len(values)):
            best = values[i] if values[i] > best else best
        return best

    return of_row if is_row(values) else lambda values: max(*(values,))


def _fused(holds: Any) -> tuple[Any, Any]:
    """`np.count_nonzero(holds(row, bound))`, and `rng.choice(np.flatnonzero(holds(row, bound)))`"""

    @taught
    def count(row: Any, bound: Any) -> Any:
        def in_one_pass(row: Any, bound: Any) -> Any:
            found = 0
            for i in range(len(row)):
                found += holds(row[i], bound)
            return found

        if is_row(row) and isinstance(bound, types.Number):
            return in_one_pass
        return lambda row, bound: np.count_nonzero(holds(row, bound))

    @taught
    def pick(rng: Any, row: Any, bound: Any) -> Any:
        def in_two_passes(rng: Any, row: Any, bound: Any) -> Any:
            skip, found, chosen = rng.choice(count(row, bound)), 0, 0
            for i in range(len(row)):
                found += holds(row[i], bound)
                chosen += found <= skip
            return chosen

        if is_row(row) and isinstance(bound, types.Number):
            return in_two_passes
        return lambda rng, row, bound: rng.choice(np.flatnonzero(holds(row, bound)))

    return count, pick


FUSED = {holds: _fused(holds) for holds in COMPARISONS}

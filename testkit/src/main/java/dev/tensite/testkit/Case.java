package dev.tensite.testkit;

import dev.tensite.core.trace.Term;
import java.util.List;
import java.util.function.Function;

/** One row of the table: a program, written as the steps that give its outputs, and how closely they must agree. */
record Case(String name, Tolerance tolerance, Function<Operands, List<Term>> outputs) {}

package dev.tensite.emulator.ptx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/** Reads the directives and statements of a module. What instructions mean is left to the interpreter. */
final class Parser {
    private static final int MAX_REGISTERS = 1 << 20;

    private final Tokens tokens;

    Parser(Tokens tokens) {
        this.tokens = tokens;
    }

    Source module() {
        tokens.expect(".version");
        int version = digits("\\d\\.\\d", "a version such as 7.0");
        tokens.expect(".target");
        int target = digits("sm_\\d{2,3}", "a target such as sm_75");
        tokens.expect(".address_size");
        tokens.expect("64");
        List<Entry> entries = new ArrayList<>();
        while (!tokens.peek().isEmpty()) {
            tokens.accept(".visible");
            tokens.expect(".entry");
            entries.add(entry());
        }
        return new Source(version, target, entries);
    }

    private int digits(String pattern, String description) {
        if (!tokens.peek().matches(pattern)) {
            throw tokens.expected(description);
        }
        return Integer.parseInt(tokens.take().replaceAll("\\D", ""));
    }

    private Entry entry() {
        String name = tokens.word();
        SequencedMap<String, Type> parameters = parameters();
        int maxThreads = tuning();
        var entry = new Entry(
                name, parameters, maxThreads, new HashMap<>(), new ArrayList<>(), new ArrayList<>(), new HashMap<>());
        tokens.expect("{");
        while (!tokens.accept("}")) {
            if (tokens.accept(".reg")) {
                registers(entry.registers());
            } else if (tokens.accept(".shared")) {
                entry.shared().add(shared());
            } else if (tokens.peek().startsWith(".")) {
                throw tokens.expected("an instruction, .reg or .shared");
            } else {
                labelOrStatement(entry);
            }
        }
        return entry;
    }

    private SequencedMap<String, Type> parameters() {
        SequencedMap<String, Type> parameters = new LinkedHashMap<>();
        tokens.expect("(");
        if (!tokens.accept(")")) {
            do {
                tokens.expect(".param");
                Type type = type();
                define(parameters, tokens.word(), type);
            } while (tokens.accept(","));
            tokens.expect(")");
        }
        return parameters;
    }

    /** Reads the performance directives. Only the bound on threads changes what a launch may do. */
    private int tuning() {
        int maxThreads = Integer.MAX_VALUE;
        while (true) {
            if (tokens.accept(".maxntid")) {
                maxThreads = 1;
                do {
                    maxThreads *= (int) integer();
                } while (tokens.accept(","));
            } else if (tokens.accept(".minnctapersm") || tokens.accept(".maxnreg")) {
                integer();
            } else {
                return maxThreads;
            }
        }
    }

    private void registers(Map<String, Type> registers) {
        Type type = type();
        do {
            String name = tokens.word();
            if (tokens.accept("<")) {
                long count = integer();
                if (count > MAX_REGISTERS) {
                    throw tokens.error("more than " + MAX_REGISTERS + " registers");
                }
                for (int i = 0; i < count; i++) {
                    define(registers, name + i, type);
                }
                tokens.expect(">");
            } else {
                define(registers, name, type);
            }
        } while (tokens.accept(","));
        tokens.expect(";");
    }

    private Entry.Shared shared() {
        int alignment = tokens.accept(".align") ? (int) integer() : 1;
        Type type = type();
        String name = tokens.word();
        long bytes = type.bytes();
        while (tokens.accept("[")) {
            bytes *= integer();
            tokens.expect("]");
        }
        tokens.expect(";");
        return new Entry.Shared(name, bytes, Math.max(alignment, type.bytes()));
    }

    private void labelOrStatement(Entry entry) {
        int line = tokens.line();
        boolean guarded = tokens.accept("@");
        boolean negated = guarded && tokens.accept("!");
        String guard = guarded ? tokens.word() : null;
        String name = tokens.word();
        if (!guarded && tokens.accept(":")) {
            define(entry.labels(), name, entry.statements().size());
            return;
        }
        List<Operand> operands = tokens.peek().equals(";") ? List.of() : operands();
        tokens.expect(";");
        entry.statements().add(new Statement(line, name, guard, negated, operands));
    }

    private List<Operand> operands() {
        List<Operand> operands = new ArrayList<>();
        do {
            operands.add(operand());
        } while (tokens.accept(","));
        return operands;
    }

    private Operand operand() {
        if (tokens.accept("[")) {
            var address = new Operand.Address(tokens.word(), tokens.accept("+") ? integer() : 0);
            tokens.expect("]");
            return address;
        }
        if (tokens.accept("{")) {
            List<Operand> elements = new ArrayList<>();
            do {
                elements.add(scalar());
            } while (tokens.accept(","));
            tokens.expect("}");
            return new Operand.Vector(elements);
        }
        return scalar();
    }

    private Operand scalar() {
        String next = tokens.peek();
        if (next.length() == 10 && next.regionMatches(true, 0, "0f", 0, 2)) {
            return new Operand.Literal(number(next.substring(2), 16), Type.F32);
        }
        if (next.length() == 18 && next.regionMatches(true, 0, "0d", 0, 2)) {
            return new Operand.Literal(number(next.substring(2), 16), Type.F64);
        }
        if (next.equals("-") || (!next.isEmpty() && Character.isDigit(next.charAt(0)))) {
            return new Operand.Literal(integer(), Type.S64);
        }
        return new Operand.Name(tokens.word());
    }

    private long integer() {
        boolean negative = tokens.accept("-");
        String text = tokens.peek().endsWith("U")
                ? tokens.peek().substring(0, tokens.peek().length() - 1)
                : tokens.peek();
        long value = text.regionMatches(true, 0, "0x", 0, 2)
                ? number(text.substring(2), 16)
                : number(text, text.startsWith("0") ? 8 : 10);
        return negative ? -value : value;
    }

    /** Takes the next token, of which these are the digits. */
    private long number(String digits, int radix) {
        try {
            long value = Long.parseUnsignedLong(digits, radix);
            tokens.take();
            return value;
        } catch (NumberFormatException _) {
            throw tokens.expected("an integer, or a float in hexadecimal");
        }
    }

    private Type type() {
        String next = tokens.peek();
        Type type =
                Type.named(next.startsWith(".") ? next.substring(1) : "").orElseThrow(() -> tokens.expected("a type"));
        tokens.take();
        return type;
    }

    private <T> void define(Map<String, T> names, String name, T value) {
        if (names.put(name, value) != null) {
            throw tokens.error(name + " is defined twice");
        }
    }
}

package dev.tensite.commands.report;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps names from files from moving the cursor, forging a line or reversing the text around them. */
public final class Terminal {
    private static final Pattern ACTIVE =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}]");

    private Terminal() {}

    /** Spells out control characters, in a form that means the same inside a JSON string. */
    public static String escape(String line) {
        return ACTIVE.matcher(line)
                .replaceAll(
                        match -> Matcher.quoteReplacement(spell(match.group().charAt(0))));
    }

    private static String spell(char control) {
        return "\\u" + HexFormat.of().toHexDigits(control);
    }

    /** Escapes the lines and ends each. */
    public static String text(Stream<String> lines) {
        return lines.map(line -> escape(line) + System.lineSeparator()).collect(Collectors.joining());
    }

    /** A stack trace, whose messages may quote names. */
    public static String stackTrace(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return text(trace.toString().replace("\t", "    ").lines());
    }
}

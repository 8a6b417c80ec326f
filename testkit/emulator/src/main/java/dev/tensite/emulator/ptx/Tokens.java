package dev.tensite.emulator.ptx;

/** PTX text as a sequence of words and punctuation marks. A word includes its dots: {@code ld.global.f32}. */
final class Tokens {
    private final String text;
    private int position;
    private int line = 1;
    private int lastLine = 1;
    private String next = "";

    Tokens(String text) {
        this.text = text;
        take();
    }

    /** The next token, which is empty at the end. */
    String peek() {
        return next;
    }

    int line() {
        return line;
    }

    /** An error in what was taken last. */
    PtxException error(String problem) {
        return new PtxException(lastLine, problem);
    }

    String take() {
        String taken = next;
        lastLine = line;
        skipSpaceAndComments();
        int start = position;
        while (position < text.length() && isWordPart(text.charAt(position))) {
            position++;
        }
        if (position == start && position < text.length()) {
            position++;
        }
        next = text.substring(start, position);
        return taken;
    }

    boolean accept(String token) {
        boolean found = next.equals(token);
        if (found) {
            take();
        }
        return found;
    }

    void expect(String token) {
        if (!accept(token)) {
            throw expected("'" + token + "'");
        }
    }

    String word() {
        if (next.isEmpty() || !isWordPart(next.charAt(0))) {
            throw expected("a name or a number");
        }
        return take();
    }

    PtxException expected(String what) {
        return new PtxException(
                line, "expected " + what + " but found " + (next.isEmpty() ? "the end" : "'" + next + "'"));
    }

    private void skipSpaceAndComments() {
        while (position < text.length()) {
            if (Character.isWhitespace(text.charAt(position))) {
                skipTo(position + 1);
            } else if (text.startsWith("//", position)) {
                skipPast("\n");
            } else if (text.startsWith("/*", position)) {
                skipPast("*/");
            } else {
                return;
            }
        }
    }

    private void skipPast(String end) {
        int found = text.indexOf(end, position + 2);
        skipTo(found < 0 ? text.length() : found + end.length());
    }

    private void skipTo(int end) {
        for (; position < end; position++) {
            if (text.charAt(position) == '\n') {
                line++;
            }
        }
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || c == '.' || c == '%' || c == '_' || c == '$';
    }
}

package dev.tensite.formats.tensor;

/** Text from a file, made fit for an error message. */
final class Excerpt {
    private static final int MAX_LENGTH = 200;

    private Excerpt() {}

    /** Quotes the text, cut short and without control characters. */
    static String of(String text) {
        String shown = text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
        return '"' + shown.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?") + '"';
    }
}

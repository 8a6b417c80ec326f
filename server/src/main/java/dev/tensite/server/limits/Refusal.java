package dev.tensite.server.limits;

/** Ends a request with an HTTP status and the protocol's error body. */
public final class Refusal extends RuntimeException {
    public static final int BAD_REQUEST = 400;
    public static final int UNAUTHORIZED = 401;
    public static final int FORBIDDEN = 403;
    public static final int NOT_FOUND = 404;
    public static final int WRONG_METHOD = 405;
    public static final int SLOW_CLIENT = 408;
    public static final int TOO_LARGE = 413;
    public static final int UNKNOWN_CODING = 415;

    /** Not in the standard, and nobody receives it: it is what proxies log when a client has left. */
    public static final int CLIENT_LEFT = 499;

    public static final int FAILED = 500;
    public static final int UNAVAILABLE = 503;
    public static final int TIMED_OUT = 504;

    private static final long serialVersionUID = 1L;
    private static final int MAX_QUOTED = 120;

    private final int status;

    public Refusal(int status, String message) {
        // No stack trace: under overload these are the common case.
        super(message, null, false, false);
        this.status = status;
    }

    public static Refusal badRequest(String message) {
        return new Refusal(BAD_REQUEST, message);
    }

    /** A client's text, cut to a length that suits a message. */
    public static String quote(String text) {
        return "\"" + (text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + "\"";
    }

    public static String megabytes(long bytes) {
        return Math.ceilDiv(bytes, 1 << 20) + " MiB";
    }

    public int status() {
        return status;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}

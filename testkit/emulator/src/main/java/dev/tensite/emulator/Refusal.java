package dev.tensite.emulator;

/** Ends a driver call with a result other than success. With a message, it is the caller's fault: a violation. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Result result;

    /** A result that a correct program can meet. */
    Refusal(Result result) {
        super(null, null, false, false);
        this.result = result;
    }

    Refusal(Result result, String misuse) {
        super(misuse, null, false, false);
        this.result = result;
    }

    static void unless(boolean condition, Result result, String misuse) {
        if (!condition) {
            throw new Refusal(result, misuse);
        }
    }

    Result result() {
        return result;
    }
}

package dev.tensite.cuda.driver;

/** The process can use no GPU. The message has the cause and the remedy. */
public final class NoGpuException extends Exception {
    private static final long serialVersionUID = 1L;

    NoGpuException(String message) {
        super(message);
    }
}

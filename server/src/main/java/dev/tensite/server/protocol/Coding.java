package dev.tensite.server.protocol;

import dev.tensite.server.limits.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** How a body is compressed. HTTP's {@code deflate} is the zlib format. */
public enum Coding {
    IDENTITY,
    GZIP,
    DEFLATE;

    private static final int BUFFER = 16 << 10;

    /** The coding that a Content-Encoding header names. */
    public static Coding of(@Nullable String header) {
        return header == null || header.isBlank()
                ? IDENTITY
                : named(header)
                        .orElseThrow(() -> new Refusal(
                                Refusal.UNKNOWN_CODING,
                                "the Content-Encoding " + Refusal.quote(header) + " is unknown; use gzip or deflate"));
    }

    /**
     * Chooses the coding of a response. Compressing raw floats costs milliseconds and saves a tenth, so binary data is
     * compressed only for a client that names one coding, and not for the list that HTTP libraries send unasked.
     *
     * @param accepted the client's codings, best first
     */
    public static Coding choose(List<String> accepted, boolean binary) {
        if (binary && accepted.size() != 1) {
            return IDENTITY;
        }
        return accepted.stream()
                .flatMap(name -> named(name).stream())
                .findFirst()
                .orElse(IDENTITY);
    }

    private static Optional<Coding> named(String name) {
        return switch (name.strip().toLowerCase(Locale.ROOT)) {
            case "identity" -> Optional.of(IDENTITY);
            case "gzip", "x-gzip" -> Optional.of(GZIP);
            case "deflate" -> Optional.of(DEFLATE);
            default -> Optional.empty();
        };
    }

    public String header() {
        return name().toLowerCase(Locale.ROOT);
    }

    InputStream decode(InputStream encoded) throws IOException {
        return switch (this) {
            case IDENTITY -> encoded;
            case GZIP -> new GZIPInputStream(encoded, BUFFER);
            case DEFLATE -> new InflaterInputStream(encoded);
        };
    }

    /** Compresses at the fastest level, since a client waits. */
    public OutputStream encode(OutputStream target) throws IOException {
        return switch (this) {
            case IDENTITY -> target;
            case GZIP ->
                new GZIPOutputStream(target, BUFFER) {
                    {
                        def.setLevel(Deflater.BEST_SPEED);
                    }
                };
            case DEFLATE ->
                new DeflaterOutputStream(target) {
                    {
                        def.setLevel(Deflater.BEST_SPEED);
                    }
                };
        };
    }
}

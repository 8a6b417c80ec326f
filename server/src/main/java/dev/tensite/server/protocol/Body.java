package dev.tensite.server.protocol;

import dev.tensite.server.limits.Refusal;
import dev.tensite.server.limits.Spool;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request's body, which can be read several times. It stays as it was sent and is decompressed for each reading, so
 * that a compression bomb costs no memory.
 *
 * @param size the length once decompressed
 * @param jsonSize how much of that is JSON, which may be nothing; binary tensors follow
 */
public record Body(Spool sent, Coding coding, long size, long jsonSize) {
    /** The header that says where a body's JSON ends. */
    public static final String JSON_LENGTH = "Inference-Header-Content-Length";

    /**
     * Measures a body.
     *
     * @param jsonLength the value of {@link #JSON_LENGTH}, if the request has it
     */
    public static Body of(Spool sent, Coding coding, @Nullable String jsonLength, long limit) {
        long size = coding == Coding.IDENTITY ? sent.size() : decompressedSize(sent, coding, limit);
        if (size == 0) {
            throw Refusal.badRequest("the body is empty; send a JSON object with \"inputs\"");
        }
        if (jsonLength == null) {
            return new Body(sent, coding, size, size);
        }
        long jsonSize = jsonLength.matches("[0-9]{1,18}") ? Long.parseLong(jsonLength) : -1;
        if (jsonSize < 0 || jsonSize > size) {
            throw Refusal.badRequest(JSON_LENGTH + " is " + Refusal.quote(jsonLength)
                    + ", but must be the length of the JSON with which the body's " + size + " bytes begin");
        }
        return new Body(sent, coding, size, jsonSize);
    }

    public static Refusal tooLarge(String what, long limit) {
        return new Refusal(
                Refusal.TOO_LARGE,
                what + " is larger than the limit of " + Refusal.megabytes(limit)
                        + "; send less at once, or raise the server's --max-body-mb");
    }

    private static long decompressedSize(Spool sent, Coding coding, long limit) {
        byte[] buffer = new byte[16 << 10];
        try (InputStream content = coding.decode(sent.open())) {
            long size = 0;
            for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                size += count;
                if (size > limit) {
                    throw tooLarge("the body, once decompressed,", limit);
                }
            }
            return size;
        } catch (IOException failure) {
            throw Refusal.badRequest("the body is not the " + coding.header() + " data that Content-Encoding promises: "
                    + Objects.requireNonNullElse(failure.getMessage(), "it ends too early"));
        }
    }

    InputStream open() throws IOException {
        return coding.decode(sent.open());
    }
}

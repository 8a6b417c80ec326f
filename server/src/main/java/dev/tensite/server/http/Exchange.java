package dev.tensite.server.http;

import dev.tensite.server.limits.Deadline;
import dev.tensite.server.limits.Refusal;
import dev.tensite.server.limits.Spool;
import dev.tensite.server.protocol.Body;
import dev.tensite.server.protocol.Documents;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request and its response, with the bounds that keep a slow or vanished client from holding the server up. */
final class Exchange {
    static final int OK = 200;
    static final String JSON = "application/json";

    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);
    private static final int PIECE = 32 << 10;
    private static final int SMALLEST_PIECE = 1 << 10;
    private static final Duration DISCARDING = Duration.ofSeconds(5);

    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final Deadline deadline;
    private final BooleanSupplier draining;

    /** Whether the client is sending a body, or may be, that has not been read to its end. */
    private boolean sending;

    Exchange(HttpServletRequest request, HttpServletResponse response, Duration timeout, BooleanSupplier draining) {
        this.request = request;
        this.draining = draining;
        this.response = response;
        this.deadline = Deadline.after(timeout);
        this.sending = request.getContentLengthLong() != 0 && request.getHeader("Expect") == null;
    }

    Deadline deadline() {
        return deadline;
    }

    String method() {
        return request.getMethod();
    }

    /** The decoded segments of the path. */
    List<String> path() {
        return Stream.of(Objects.requireNonNullElse(request.getPathInfo(), "").split("/", -1))
                .filter(segment -> !segment.isEmpty())
                .toList();
    }

    @Nullable
    String header(String name) {
        return request.getHeader(name);
    }

    /** The codings that the client takes, best first. */
    List<String> acceptedCodings() {
        return inJetty().getHeaders().getQualityCSV(HttpHeader.ACCEPT_ENCODING);
    }

    void setHeader(String name, String value) {
        response.setHeader(name, value);
    }

    private void endConnectionAfterwards() {
        setHeader("Connection", "close");
    }

    void readBody(Spool target, long limit) {
        long claimed = request.getContentLengthLong();
        if (claimed > limit) {
            throw Body.tooLarge("the body of " + claimed + " bytes", limit);
        }
        byte[] piece = new byte[claimed < 0 ? PIECE : Math.clamp(claimed, SMALLEST_PIECE, PIECE)];
        try {
            InputStream body = request.getInputStream();
            sending = true;
            for (int count = body.read(piece); count >= 0; count = body.read(piece)) {
                if (target.size() + count > limit) {
                    throw Body.tooLarge("the body", limit);
                }
                target.write(piece, 0, count);
                if (deadline.hasPassed()) {
                    throw tooSlow(target);
                }
            }
            sending = false;
        } catch (IOException failure) {
            if (failure.getCause() instanceof TimeoutException) {
                throw tooSlow(target);
            }
            giveUpOnBody();
            throw Refusal.badRequest("the body broke off after " + target.size() + " bytes");
        }
    }

    private Refusal tooSlow(Spool received) {
        giveUpOnBody();
        return new Refusal(Refusal.SLOW_CLIENT, "the body did not arrive in time; " + received.size() + " bytes did");
    }

    private void giveUpOnBody() {
        sending = false;
        endConnectionAfterwards();
    }

    /** Whether the client has closed the connection. Jetty reads nothing while a request is handled, so this must. */
    boolean clientHasLeft() {
        try {
            int count = endPoint().fill(BufferUtil.allocate(1));
            if (count > 0) {
                // That was the start of a pipelined request, which its client sends again on a new connection.
                endConnectionAfterwards();
            }
            return count < 0;
        } catch (IOException _) {
            return true;
        }
    }

    void sendJson(int status, Object document) throws IOException {
        send(status, JSON, Documents.encode(document));
    }

    void send(int status, String contentType, byte[] content) throws IOException {
        response.setStatus(status);
        response.setContentLength(content.length);
        try (OutputStream body = begin(contentType)) {
            body.write(content);
        }
    }

    /**
     * Opens the response's body. The client has as long again to read it as the request had to get here.
     *
     * <p>Flushing is ignored, so that a short response goes out in one piece and with its length.
     */
    OutputStream begin(String contentType) throws IOException {
        // Asked only now, so that a request which outlasts the signal invites no other onto a connection that will be
        // cut.
        if (draining.getAsBoolean()) {
            endConnectionAfterwards();
        }
        response.setContentType(contentType);
        Deadline reading = Deadline.after(deadline.allowed());
        return new FilterOutputStream(response.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (reading.hasPassed()) {
                    abort();
                    throw new IOException("the client reads too slowly");
                }
                out.write(bytes, offset, length);
            }

            @Override
            public void flush() {}
        };
    }

    /** Sends the error body, or cuts the connection if part of another response has gone out. */
    void refuse(Refusal refusal) throws IOException {
        if (response.isCommitted()) {
            abort();
            return;
        }
        response.resetBuffer();
        response.setHeader("Content-Encoding", null);
        response.setHeader(Body.JSON_LENGTH, null);
        if (refusal.status() == Refusal.UNAVAILABLE) {
            setHeader("Retry-After", "1");
        }
        sendJson(refusal.status(), new Documents.Failure(refusal.reason()));
    }

    /** Closing on unread bytes resets the connection, and most clients would then see that in place of the response. */
    void discardBody() {
        if (!sending || (request.getContentLengthLong() < 0 && header("Transfer-Encoding") == null)) {
            return;
        }
        Deadline patience = Deadline.after(DISCARDING);
        byte[] piece = new byte[PIECE];
        try {
            InputStream body = request.getInputStream();
            while (body.read(piece) >= 0) {
                if (patience.hasPassed()) {
                    abort();
                    return;
                }
            }
        } catch (IOException failure) {
            LOG.debug("a refused request broke off: {}", failure.toString());
        }
    }

    void abort() {
        endPoint().close();
    }

    private EndPoint endPoint() {
        return inJetty().getConnectionMetaData().getConnection().getEndPoint();
    }

    private ServletContextRequest inJetty() {
        return ServletContextRequest.getServletContextRequest(request);
    }
}

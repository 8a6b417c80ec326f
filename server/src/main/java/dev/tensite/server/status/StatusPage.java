package dev.tensite.server.status;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;

/** Renders the page as one document. The template escapes all text, and the policy admits only its own style and script. */
public final class StatusPage {
    private final String style = resource("page.css");
    private final String script = resource("page.js");
    private final Template template =
            Mustache.compiler().emptyStringIsFalse(true).compile(resource("page.html"));

    public byte[] render(ServerState server) {
        StringWriter page = new StringWriter();
        template.execute(StatusView.of(server, Instant.now()), Map.of("style", style, "script", script), page);
        return page.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** The value of the page's Content-Security-Policy header. */
    public String policy() {
        return "default-src 'none'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; style-src "
                + hash(style) + "; script-src " + hash(script);
    }

    private static String hash(String source) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(StandardCharsets.UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }

    /** With the line ends that a browser hashes, whatever the checkout had. */
    private static String resource(String name) {
        try (InputStream content = Objects.requireNonNull(StatusPage.class.getResourceAsStream(name), name)) {
            return new String(content.readAllBytes(), StandardCharsets.UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

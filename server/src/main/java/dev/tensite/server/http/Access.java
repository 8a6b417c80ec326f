package dev.tensite.server.http;

import dev.tensite.BadRequestException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Who may use the server: anyone, or whoever has the token. */
public final class Access {
    private static final int MAX_TOKEN = 4096;

    private final byte @Nullable [] token;

    private Access(byte @Nullable [] token) {
        this.token = token;
    }

    /** Reads the token, if there is a file. White space around it and a byte order mark are no part of it. */
    public static Access of(@Nullable Path file) {
        if (file == null) {
            return new Access(null);
        }
        String token;
        try (InputStream content = Files.newInputStream(file)) {
            token = decode(content.readNBytes(4 * MAX_TOKEN))
                    .replace("\ufeff", "")
                    .strip();
        } catch (NoSuchFileException e) {
            throw new BadRequestException("the token file " + file + " does not exist", e);
        } catch (IOException e) {
            throw new BadRequestException("cannot read the token file " + file + ": " + e, e);
        }
        if (token.length() > MAX_TOKEN || !token.matches("\\p{Graph}+")) {
            throw new BadRequestException("the token file " + file + " must hold one token of 1 to " + MAX_TOKEN
                    + " ASCII characters without spaces, such as the output of `openssl rand -hex 32`");
        }
        return new Access(token.getBytes(StandardCharsets.US_ASCII));
    }

    /** PowerShell's redirection writes UTF-16, whose mark is no ASCII and no UTF-8. */
    private static String decode(byte[] bytes) {
        boolean wide = bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) >= 0xfe;
        return new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
    }

    public boolean isOpen() {
        return token == null;
    }

    /**
     * Checks an Authorization header.
     *
     * @param asPassword also takes the token as the password of basic authentication, which is all that a browser can
     *     ask its user for
     */
    boolean admits(@Nullable String authorization, boolean asPassword) {
        if (token == null) {
            return true;
        }
        String[] words =
                authorization == null ? new String[0] : authorization.strip().split(" +", 2);
        if (words.length < 2) {
            return false;
        }
        String given = switch (words[0].toLowerCase(Locale.ROOT)) {
            case "bearer" -> words[1];
            case "basic" -> asPassword ? password(words[1]) : "";
            default -> "";
        };
        // Its time depends only on the length of its first argument.
        return MessageDigest.isEqual(given.getBytes(StandardCharsets.UTF_8), token);
    }

    private static String password(String credentials) {
        try {
            String pair = new String(Base64.getDecoder().decode(credentials), StandardCharsets.UTF_8);
            return pair.substring(pair.indexOf(':') + 1);
        } catch (IllegalArgumentException _) {
            return "";
        }
    }
}

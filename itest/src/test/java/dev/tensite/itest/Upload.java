package dev.tensite.itest;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A POST on a connection of its own, whose body goes out only as far as a test says. */
final class Upload implements AutoCloseable {
    /** With this header, it is for the server to end the connection. */
    static final String KEEP_ALIVE = "Connection: keep-alive";

    private final Socket socket;

    Upload(URI server, String path, long length, String... headers) throws IOException {
        socket = new Socket(server.getHost(), server.getPort());
        socket.setSoTimeout((int) Duration.ofMinutes(3).toMillis());
        String closing = List.of(headers).contains(KEEP_ALIVE) ? "" : "Connection: close\r\n";
        send("POST " + path + " HTTP/1.1\r\nHost: test\r\n" + closing + "Content-Length: " + length + "\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n");
    }

    void send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
    }

    /** The response with its head. */
    String response() throws IOException {
        return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}

package dev.tensite.bench.serve;

import dev.tensite.TensiteException;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** Repeats one MiniLM request over a socket. The JDK's client hands each over between threads, and would be what is timed. */
final class BareConnection implements AutoCloseable {
    private static final String LENGTH = "Content-Length: ";

    private final Socket socket;
    private final InputStream responses;
    private final byte[] request;
    private final byte[] response = new byte[1 << 20];

    BareConnection(URI server, Client.Payload payload) throws IOException {
        socket = new Socket(server.getHost(), server.getPort());
        socket.setTcpNoDelay(true);
        responses = new BufferedInputStream(socket.getInputStream());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        String head = "POST /v2/models/minilm/infer HTTP/1.1\r\nHost: bench\r\n" + LENGTH
                + payload.body().size() + "\r\n" + Client.JSON_LENGTH + ": " + payload.jsonLength() + "\r\n\r\n";
        bytes.writeBytes(head.getBytes(StandardCharsets.US_ASCII));
        payload.body().writeTo(bytes);
        request = bytes.toByteArray();
    }

    /** Sends the request and reads the whole response. */
    void call() throws IOException {
        socket.getOutputStream().write(request);
        String status = line();
        int length = 0;
        for (String header = line(); !header.isEmpty(); header = line()) {
            length = header.startsWith(LENGTH) ? Integer.parseInt(header.substring(LENGTH.length())) : length;
        }
        if (!status.endsWith("200 OK") || responses.readNBytes(response, 0, length) != length) {
            throw new TensiteException("a request failed: " + status);
        }
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = responses.read(); next != '\n'; next = responses.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}

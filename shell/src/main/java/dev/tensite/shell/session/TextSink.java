package dev.tensite.shell.session;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** Passes the UTF-8 that Gogo writes on as text, at once. What a command writes after its end is dropped. */
final class TextSink extends OutputStream {
    private final PrintWriter target;

    /** The bytes after the last ASCII one, which may end in the middle of a character. */
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();

    private boolean closed;

    TextSink(PrintWriter target) {
        this.target = target;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        if (closed) {
            return;
        }
        int whole = length;
        while (whole > 0 && bytes[offset + whole - 1] < 0) {
            whole--;
        }
        if (whole > 0) {
            pending.write(bytes, offset, whole);
            pass();
        }
        pending.write(bytes, offset + whole, length - whole);
    }

    private void pass() {
        target.print(pending.toString(StandardCharsets.UTF_8));
        target.flush();
        pending.reset();
    }

    @Override
    public synchronized void close() {
        if (pending.size() > 0) {
            pass();
        }
        closed = true;
    }
}

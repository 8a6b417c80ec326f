package dev.tensite.shell.control;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;

/** Frames on a control socket: a kind, a length and UTF-8 text. One thread reads; any may send. */
final class Wire implements AutoCloseable {
    /** The text of {@link Kind#HELLO}. It changes when the frames do. */
    static final String GREETING = "tensite shell 1";

    /** Joins the words in a frame. Neither a file's name nor a command line can hold it. */
    static final String SEPARATOR = "\0";

    static final int MAX_BYTES = 1 << 20;

    /** A kind travels as its code. */
    enum Kind {
        /** From the runtime, first: the greeting. */
        HELLO('H'),
        /** From the runtime, in place of the greeting: why not. */
        BUSY('B'),
        /** From the client, first: its folder and its default site. */
        OPEN('O'),
        EXECUTE('X'),
        INTERRUPT('I'),
        /** The words so far from the client, and the candidates from the runtime. */
        COMPLETE('C'),
        OUT('1'),
        ERR('2'),
        /** The end of a script's output, with its status. */
        DONE('D');

        private final char code;

        Kind(char code) {
            this.code = code;
        }
    }

    record Frame(Kind kind, String text) {
        List<String> words() {
            return List.of(text.split(SEPARATOR, -1));
        }
    }

    private final SocketChannel channel;
    private final DataInputStream in;
    private final DataOutputStream out;

    /** An interrupt closes a channel that its thread is writing to, and commands get interrupted. */
    private final ExecutorService sender = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("tensite-control-send").factory());

    Wire(SocketChannel channel) {
        this.channel = channel;
        this.in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
        this.out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
    }

    Frame receive() throws IOException {
        int code = in.readUnsignedByte();
        Kind kind = Stream.of(Kind.values())
                .filter(known -> known.code == code)
                .findAny()
                .orElseThrow(() -> new IOException("the other side is no Tensite shell"));
        int length = in.readInt();
        if (length < 0 || length > MAX_BYTES) {
            throw new IOException("a frame of " + length + " bytes is out of bounds");
        }
        byte[] text = new byte[length];
        in.readFully(text);
        return new Frame(kind, new String(text, StandardCharsets.UTF_8));
    }

    /** Returns once the frame has been sent. A failure closes the wire, which the reader then learns. */
    void send(Kind kind, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        try {
            CompletableFuture.runAsync(() -> write(kind, bytes), sender).join();
        } catch (RejectedExecutionException _) {
            // The wire is closed already.
        }
    }

    private void write(Kind kind, byte[] bytes) {
        try {
            out.writeByte(kind.code);
            out.writeInt(bytes.length);
            out.write(bytes);
            out.flush();
        } catch (IOException _) {
            close();
        }
    }

    /** Sends what is written, in frames of one kind. */
    PrintWriter writer(Kind kind) {
        return new PrintWriter(new Writer() {
            @Override
            public void write(char[] text, int offset, int length) {
                // A character takes at most three bytes, and a surrogate pair must stay in one frame.
                int end = offset + length;
                for (int from = offset; from < end; ) {
                    int to = Math.min(end, from + MAX_BYTES / 4);
                    to += to < end && Character.isHighSurrogate(text[to - 1]) ? 1 : 0;
                    send(kind, new String(text, from, to - from));
                    from = to;
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
    }

    @Override
    public void close() {
        sender.shutdown();
        try {
            channel.close();
        } catch (IOException _) {
            // It is closed all the same.
        }
    }
}

package dev.tensite.gpucheck.peers;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.formats.tensor.TensorFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** A network in eager PyTorch, in a process that answers one line with another, so that rounds can take turns. */
public final class PyTorch implements Peer {
    /** Starts each answer, since a host's Python and its libraries may print lines of their own. */
    private static final String MARK = "tensite-peer: ";

    private static final String READY = "ready ";

    private final Path folder;
    private final Process process;
    private final BufferedReader answers;

    /** Ignores a broken pipe, which the missing answer reports. */
    private final PrintWriter requests;

    private final String name;

    /**
     * @param command Python, the script, the device, and the network with its options
     * @param folder where the two processes exchange tensors
     */
    public PyTorch(List<String> command, Path folder, SequencedMap<String, Tensor> weights) throws IOException {
        this.folder = folder;
        try {
            process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new AbsentPeerException("cannot start " + command.getFirst() + "; name a Python with --python");
        }
        answers = process.inputReader();
        requests = new PrintWriter(process.outputWriter(), true);
        try {
            String greeting = answer("its start");
            if (!greeting.startsWith(READY)) {
                throw new AbsentPeerException(greeting);
            }
            name = greeting.substring(READY.length());
            send("weights", weights);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    public void setInputs(SequencedMap<String, Tensor> inputs) throws IOException {
        send("inputs", inputs);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Tensor output() throws IOException {
        int[] shape = Stream.of(ask("output").split(" ", -1))
                .mapToInt(Integer::parseInt)
                .toArray();
        return Tensor.copyOf(
                TensorType.of(ElementType.FLOAT32, shape),
                MemorySegment.ofArray(Files.readAllBytes(folder.resolve("output"))));
    }

    @Override
    public double millis(Duration round) throws IOException {
        return Double.parseDouble(ask("time " + round.toMillis()));
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        requests.close();
        answers.close();
    }

    private void send(String what, SequencedMap<String, Tensor> tensors) throws IOException {
        TensorFiles.write(folder.resolve(what + ".safetensors"), tensors);
        ask(what);
    }

    private String ask(String request) throws IOException {
        requests.println(request);
        return answer("\"" + request + "\"");
    }

    private String answer(String occasion) throws IOException {
        for (String line = answers.readLine(); line != null; line = answers.readLine()) {
            int mark = line.indexOf(MARK);
            if (mark >= 0) {
                return line.substring(mark + MARK.length());
            }
            System.err.println(line);
        }
        throw new AbsentPeerException("Python ended during " + occasion + "; see the log");
    }
}

package dev.tensite.gpucheck.peers;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorType;
import dev.tensite.formats.tensor.TensorFiles;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** A network in eager PyTorch, in a process that answers one line with another, so that rounds can take turns. */
public final class PyTorch implements Peer {
    private static final String READY = "ready ";

    private final Path folder;
    private final Process process;
    private final BufferedReader answers;
    private final BufferedWriter requests;
    private final String name;

    /**
     * @param command Python, the script, the device, and the network with its options
     * @param folder where the two processes exchange tensors
     */
    public PyTorch(List<String> command, Path folder, SequencedMap<String, Tensor> weights)
            throws IOException, AbsentPeerException {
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
        requests = process.outputWriter();
        String greeting = Objects.requireNonNullElse(answers.readLine(), "Python ended at once; see the log");
        if (!greeting.startsWith(READY)) {
            close();
            throw new AbsentPeerException(greeting);
        }
        name = greeting.substring(READY.length());
        send("weights", weights);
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
        requests.write(request + "\n");
        requests.flush();
        String answer = answers.readLine();
        if (answer == null) {
            throw new IOException("PyTorch ended during \"" + request + "\"; see the log");
        }
        return answer;
    }
}
